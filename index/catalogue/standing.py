"""What is in force, and so which passages may answer."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, select

from index.catalogue.changes import Change, latest_change
from index.catalogue.links import successors
from index.catalogue.schema import documents, memberships
from index.catalogue.withdrawals import withdrawal_reasons

State = Literal["in_force", "replaced", "withdrawn", "pending", "failed"]


@dataclass(frozen=True)
class Scope:
    """What a question may be answered from. None means today, and every collection."""

    as_of: date | None = None
    collections: frozenset[str] | None = None


@dataclass(frozen=True)
class Standing:
    """A document's standing today, whatever day the question is about."""

    state: State
    replaced_by: str | None = None
    reason: str | None = None


@dataclass(frozen=True, eq=False)
class Shelf:
    """The library within one scope, as it stood after one change."""

    change: Change
    standings: Mapping[int, Standing]
    # Indexed by passage id.
    answering: NDArray[np.bool_]

    def answers(self, passage_id: int) -> bool:
        return passage_id < len(self.answering) and bool(self.answering[passage_id])


def load_shelf(db: Connection, scope: Scope) -> Shelf:
    columns = documents.c["id", "file", "date", "failure", "first_passage", "passages"]
    rows = {row.id: row for row in db.execute(select(*columns))}
    reasons, replacing = withdrawal_reasons(db), successors(db)
    answering = np.zeros(max((row.first_passage + row.passages for row in rows.values()), default=0), bool)

    def issued(document_id: int) -> bool:
        day = rows[document_id].date
        return scope.as_of is None or day is None or day <= scope.as_of

    standings = {}
    for document_id in rows if scope.collections is None else _members(db, scope.collections):
        row, later = rows[document_id], replacing.get(document_id, [])
        if document_id in reasons:
            standings[document_id] = Standing("withdrawn", reason=reasons[document_id])
        elif not row.passages:
            standings[document_id] = Standing("failed" if row.failure else "pending", reason=row.failure)
        else:
            standings[document_id] = (
                Standing("replaced", rows[later[0]].file) if later else Standing("in_force")
            )
            if issued(document_id) and not any(map(issued, later)):
                answering[row.first_passage : row.first_passage + row.passages] = True
    return Shelf(latest_change(db), standings, answering)


def _members(db: Connection, names: frozenset[str]) -> set[int]:
    return set(db.scalars(select(memberships.c.document_id).where(memberships.c.collection.in_(names))))
