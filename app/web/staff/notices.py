"""Tells a user which of their earlier answers no longer hold."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import Connection, insert, select

from app.web.staff.since import Since, Watch
from index.catalogue.accounts_schema import notices_read
from index.catalogue.passages import passages_by_id
from index.catalogue.schema import passages, quotations, replies
from index.catalogue.standing import Shelf

# A crop loan runs for a year, and that is the longest an answer is still acted on.
_LOOK_BACK = timedelta(days=366)


@dataclass(frozen=True)
class Notice:
    reply_id: str
    question: str
    made_at: datetime
    since: Since
    # The product, since a reply may have listed many.
    band: str

    @property
    def key(self) -> str:
        return f"{self.reply_id} {self.since.kind}"


def unread_notices(db: Connection, name: str, shelf: Shelf, now: datetime) -> list[Notice]:
    """Latest first. An answer that was given as history is news only if it is withdrawn or corrected."""
    theirs = (replies.c.asker == name, replies.c.made_at > now - _LOOK_BACK, quotations.c.answered)
    quoting = select(quotations.c.passage_id).join(replies).where(*theirs)
    owned = (
        quoting.join(passages, passages.c.id == quotations.c.passage_id)
        .add_columns(passages.c.document_id)
        .distinct()
    )
    owners = {at: document for at, document in db.execute(owned) if document in shelf.standings}
    # This runs at every question, so the many passages that still answer as they did are never loaded.
    doubtful = (at for at in owners if not shelf.answers(at) or at in shelf.bans or at in shelf.amendments)
    watch = Watch(db, shelf)
    changed = {at: stored for at, stored in passages_by_id(db, doubtful).items() if watch.since(stored)}
    affected = replies.c.id.in_(
        select(quotations.c.reply_id).where(quotations.c.passage_id.in_(changed)).correlate(None)
    )
    details = quoting.add_columns(quotations.c.sent, *replies.c["id", "question", "made_at", "as_of"]).where(
        affected
    )
    rows = [row for row in db.execute(details.order_by(replies.c.made_at.desc())) if row.passage_id in owners]
    given = defaultdict(set)
    for row in rows:
        given[row.id].add(owners[row.passage_id])
    read = set(map(tuple, db.execute(select(notices_read).join(replies).where(replies.c.asker == name))))
    notices: dict[str, Notice] = {}
    for row in (row for row in rows if row.passage_id in changed):
        since = watch.since(changed[row.passage_id], given[row.id])
        history = row.as_of or row.sent["standing"] != "in_force"
        if (
            since
            and (row.id, since.kind) not in read
            and (since.kind in ("withdrawn", "corrected") or not history)
        ):
            notice = Notice(row.id, row.question, row.made_at, since, changed[row.passage_id].passage.band)
            notices.setdefault(notice.key, notice)
    return list(notices.values())


def mark_read(db: Connection, notice: Notice) -> None:
    db.execute(insert(notices_read).values(reply_id=notice.reply_id, change=notice.since.kind))
