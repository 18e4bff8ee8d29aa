"""Takes work from a queue table so that one process has it at a time, and a crash loses none of it.

The reading queue, the line's inbox and its outbox all use this. An attempt is counted before it is made,
so work that kills its process is given up in the end.
"""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Column, Connection, Row, Select, Table, update

from index.catalogue.database import Catalogue


@dataclass(frozen=True)
class WorkQueue:
    # Has the columns `id` and `attempts`.
    table: Table
    # The kind of claim that a worker holds, which ends when its process dies.
    claim: str
    # Rows that share this column's value are worked on one at a time, in order. None means all rows.
    one_at_a_time: Column[Any] | None
    max_attempts: int
    # The columns to set as an attempt begins, given the earlier attempts and the time.
    on_attempt: Callable[[int, datetime], Mapping[str, object]]


@dataclass(frozen=True)
class Lease:
    """One attempt at one row. Close it when the attempt is over."""

    queue: WorkQueue
    # As it was before this attempt.
    row: Row[Any]
    _booked: Mapping[str, object]
    _claim: ExitStack

    @property
    def is_last_attempt(self) -> bool:
        return bool(self.row.attempts + 1 >= self.queue.max_attempts)

    @property
    def is_exhausted(self) -> bool:
        """Whether every attempt has been used already, so that all there is to do is to give up."""
        return bool(self.row.attempts >= self.queue.max_attempts)

    def give_back(self, db: Connection) -> None:
        """Puts the row back as it was, with no attempt counted, unless it has changed meanwhile."""
        untouched = update(self.queue.table).filter_by(id=self.row.id, **self._booked)
        db.execute(untouched.values({name: getattr(self.row, name) for name in self._booked}))

    def close(self) -> None:
        self._claim.close()


def take_lease(
    catalogue: Catalogue,
    queue: WorkQueue,
    due: Select[Any],
    now: datetime,
    *,
    suits: Callable[[Row[Any]], bool] = lambda _row: True,
) -> Lease | None:
    """Begins an attempt at the first row of `due` that no other process has.

    None if there is no such row, or if `suits` turns it down. A queue that is worked on as a whole is
    waited for.
    """
    column = queue.one_at_a_time
    with catalogue.reading() as db:
        offered = due.limit(1) if column is None else due
        keys = db.scalars(offered.with_only_columns(queue.table.c.id if column is None else column)).all()
    for key in dict.fromkeys(keys):
        with ExitStack() as claim:
            if column is None:
                claim.enter_context(catalogue.holding(queue.claim))
            elif not claim.enter_context(catalogue.claiming(queue.claim, key)):
                continue
            with catalogue.writing() as db:
                # Read again, since whoever had the claim before may have finished the row or given it back.
                row = db.execute((due if column is None else due.where(column == key)).limit(1)).first()
                if row is None:
                    continue
                if not suits(row):
                    return None
                booked = {"attempts": row.attempts + 1, **queue.on_attempt(row.attempts, now)}
                db.execute(update(queue.table).filter_by(id=row.id).values(booked))
            return Lease(queue, row, booked, claim.pop_all())
    return None
