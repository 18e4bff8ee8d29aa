"""Which documents are in force on a day. Nothing here looks at a passage."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date
from typing import Literal

from sqlalchemy import Connection, select

from index.catalogue.collections import collections_of
from index.catalogue.links import copy_groups, successors
from index.catalogue.schema import documents, withdrawals
from index.catalogue.withdrawals import HOLDING

State = Literal["in_force", "replaced", "withdrawn", "expired", "pending", "failed"]


@dataclass(frozen=True)
class Standing:
    """A document's standing today, whatever day the question is about."""

    state: State
    # The file of its nearest successor.
    replaced_by: str | None = None
    reason: str | None = None
    successor_id: int | None = None


class Library:
    """Every document's dates, collections, copies, successors and withdrawals, read in a few queries."""

    def __init__(self, db: Connection) -> None:
        columns = "id file date effective expires failure first_passage passages scanned"
        rows = db.execute(select(*documents.c[tuple(columns.split())]).order_by("id"))
        self.rows = {row.id: row for row in rows}
        self.collections = collections_of(db)
        self._groups = copy_groups(db)
        self._successors = successors(db)
        self._reasons: dict[int, str] = {}
        for row in db.execute(select(withdrawals).where(HOLDING).filter_by(kind="document").order_by("id")):
            for copy in self.copies(row.document_id):
                # A watermark is the document's own doing, so it reaches no further than its collections.
                if row.source != "watermark" or copy == row.document_id or self.shared(copy, row.document_id):
                    self._reasons[copy] = row.reason

    def copies(self, document_id: int) -> tuple[int, ...]:
        """The document and its copies."""
        return self._groups.get(document_id, (document_id,))

    def shared(self, one: int, other: int) -> frozenset[str]:
        return self.collections[one] & self.collections[other]

    def visible(self, within: Collection[str] | None) -> list[int]:
        return [at for at in self.rows if within is None or not self.collections[at].isdisjoint(within)]

    def standing(
        self, document_id: int, day: date, within: Collection[str] | None, *, past: bool = False
    ) -> Standing:
        """`past` leaves out what had not been issued by the day. Today a misread date must hide nothing."""
        row = self.rows[document_id]
        if document_id in self._reasons:
            return Standing("withdrawn", reason=self._reasons[document_id])
        if not row.passages:
            return Standing("failed" if row.failure else "pending", reason=row.failure)
        if later := self._successor(document_id, day, within, past):
            return Standing("replaced", self.rows[later].file, successor_id=later)
        if (last := self._given(document_id, "expires")) and last < day:
            return Standing("expired", reason=f"Its last day was {last}.")
        if (first := self._first_day(document_id, past)) > day:
            return Standing("pending", reason=f"It takes effect on {first}.")
        return Standing("in_force")

    def _given(self, document_id: int, name: str) -> date | None:
        """A date set for one copy holds for those that have none of their own."""
        days = (getattr(self.rows[at], name) for at in (document_id, *self.copies(document_id)))
        return next(filter(None, days), None)

    def _first_day(self, document_id: int, past: bool) -> date:
        issued = self._given(document_id, "date") if past else None
        return max(issued or date.min, self._given(document_id, "effective") or date.min)

    def _successor(
        self, document_id: int, day: date, within: Collection[str] | None, past: bool
    ) -> int | None:
        """One that has begun, if there is one in each collection where the document can be seen."""
        copies = self.copies(document_id)
        later = {at for copy in copies for at in self._successors.get(copy, ()) if at not in copies}
        begun = [at for at in later if self._first_day(at, past) <= day]
        if not begun:
            return None
        seen_in = {name for name in self.collections[document_id] if within is None or name in within}
        counting = [at for at in begun if self.collections[at] & seen_in]
        if not counting or seen_in - frozenset().union(*(self.collections[at] for at in counting)):
            return None
        return min(counting, key=lambda at: (self.rows[at].date or date.max, at))
