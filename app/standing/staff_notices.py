"""Tells a user which of their earlier answers no longer hold."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import Connection, insert, select

from app.services import Services
from app.standing.changes import ChangeFinder, PassageChange
from index.catalogue.in_force import InForce
from index.catalogue.passages import passages_by_id
from index.catalogue.schema import notices_read, passages, quotations, replies

# A crop loan runs for a year, and that is the longest an answer is still acted on.
_LOOK_BACK = timedelta(days=366)


@dataclass(frozen=True)
class StaffNotice:
    reply_id: str
    question: str
    made_at: datetime
    change: PassageChange
    # The product, since a reply may have listed many.
    group_heading: str

    @property
    def key(self) -> str:
        return f"{self.reply_id} {self.change.kind}"


def unread_notices(db: Connection, name: str, in_force: InForce, now: datetime) -> list[StaffNotice]:
    """The notices that a user has not marked as read, the latest first.

    An answer that was given as history is news only if it is withdrawn or corrected.
    """
    theirs = (replies.c.asker == name, replies.c.made_at > now - _LOOK_BACK, quotations.c.delivered)
    quoting = select(quotations.c.passage_id).join(replies).where(*theirs)
    owned = (
        quoting.join(passages, passages.c.id == quotations.c.passage_id)
        .add_columns(passages.c.document_id)
        .distinct()
    )
    owners = {
        row.passage_id: row.document_id for row in db.execute(owned) if row.document_id in in_force.standings
    }
    # This runs at every question, so the many passages that still answer as they did are never loaded.
    doubtful = (
        passage_id
        for passage_id in owners
        if not in_force.answers(passage_id)
        or passage_id in in_force.bans
        or passage_id in in_force.amendments
    )
    changes_of = ChangeFinder(db, in_force)
    changed = {
        stored.id: stored for stored in passages_by_id(db, doubtful).values() if changes_of.since(stored)
    }
    affected = replies.c.id.in_(
        select(quotations.c.reply_id).where(quotations.c.passage_id.in_(changed)).correlate(None)
    )
    details = quoting.add_columns(quotations.c.sent, *replies.c["id", "question", "made_at", "as_of"])
    latest_first = details.where(affected).order_by(replies.c.made_at.desc())
    rows = [row for row in db.execute(latest_first) if row.passage_id in owners]
    given = defaultdict(set)
    for row in rows:
        given[row.id].add(owners[row.passage_id])
    read = set(map(tuple, db.execute(select(notices_read).join(replies).where(replies.c.asker == name))))
    notices: dict[str, StaffNotice] = {}
    for row in rows:
        if row.passage_id not in changed:
            continue
        change = changes_of.since(changed[row.passage_id], given[row.id])
        history = row.as_of or row.sent["standing"] != "in_force"
        if (
            change
            and (row.id, change.kind) not in read
            and (change.kind in ("withdrawn", "corrected") or not history)
        ):
            notice = StaffNotice(
                row.id, row.question, row.made_at, change, changed[row.passage_id].passage.group_heading
            )
            notices.setdefault(notice.key, notice)
    return list(notices.values())


def mark_notices_read(services: Services, name: str, in_force: InForce, keys: Collection[str]) -> None:
    with services.catalogue.writing() as db:
        for notice in unread_notices(db, name, in_force, services.now()):
            if notice.key in keys:
                db.execute(insert(notices_read).values(reply_id=notice.reply_id, change=notice.change.kind))
