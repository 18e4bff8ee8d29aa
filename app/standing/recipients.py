"""Who was told what: the replies that gave some text as an answer."""

from collections.abc import Collection
from datetime import UTC, date, datetime

from pydantic import BaseModel
from sqlalchemy import ColumnElement, Connection, select

from app.standing.affected_passages import same_text
from index.catalogue.documents import load_document
from index.catalogue.links import Link, copy_groups
from index.catalogue.passages import load_passages, passages_of
from index.catalogue.schema import amended, passages, quotations, replies


class Recipient(BaseModel):
    id: str
    made_at: datetime
    asker: str
    question: str
    as_of: date | None


def recipients_of_documents(db: Connection, document_ids: Collection[int]) -> list[Recipient]:
    theirs = select(passages.c.id).where(passages.c.document_id.in_(document_ids))
    return _recipients(db, quotations.c.passage_id.in_(theirs))


def recipients_of_passages(db: Connection, passage_ids: Collection[int]) -> list[Recipient]:
    return _recipients(db, quotations.c.passage_id.in_(passage_ids))


def recipients_of_link(db: Connection, link: Link) -> list[Recipient]:
    """Those who were given the earlier text, and not the later with it."""
    groups = copy_groups(db)
    earlier, later = (groups.get(end, (end,)) for end in (link.earlier_id, link.later_id))
    if link.kind == "copies":
        return recipients_of_documents(db, link.ends)
    recipients = (
        recipients_of_passages(db, _affected(db, link))
        if link.kind == "amends"
        else recipients_of_documents(db, earlier)
    )
    informed = {reply.id for reply in recipients_of_documents(db, later)}
    return [reply for reply in recipients if reply.id not in informed]


def _affected(db: Connection, link: Link) -> set[int]:
    """The passages that an amendment affects.

    With them come the same words in earlier readings and in copies, which replies may have quoted instead.
    """
    pair = {"later_id": link.later_id, "earlier_id": link.earlier_id}
    affected = set(db.scalars(select(amended.c.passage_id).filter_by(**pair)))
    earlier = load_document(db, link.earlier_id)
    current = passages_of(db, earlier)
    copies = passages.c.document_id.in_(copy_groups(db).get(earlier.id, (earlier.id,)))
    for quoted in load_passages(db, copies, passages.c.id.in_(select(quotations.c.passage_id))):
        if quoted.id in earlier.passages:
            continue
        if any(same.id in affected for same in same_text(quoted, current)):
            affected.add(quoted.id)
    return affected


def _recipients(db: Connection, quoting: ColumnElement[bool]) -> list[Recipient]:
    """The replies that delivered such a quote. A passage that was only listed as near does not count."""
    ids = select(quotations.c.reply_id).where(quoting, quotations.c.delivered)
    query = (
        select(*replies.c[tuple(Recipient.model_fields)])
        .where(replies.c.id.in_(ids))
        .order_by(replies.c.made_at)
    )
    return [
        Recipient(**{**row._mapping, "made_at": row.made_at.replace(tzinfo=UTC)}) for row in db.execute(query)
    ]
