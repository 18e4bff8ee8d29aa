"""Finds the replies on the line whose text has since been withdrawn, replaced or amended."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC
from typing import Any, Literal

from sqlalchemy import ColumnElement, Connection, Row, Select, select

from app.line.people import PREFIX
from app.line.public_library import PublicLibrary
from app.standing.recipients import recipients_of_link
from index.catalogue.documents import Document, documents_by_id
from index.catalogue.in_force import Scope
from index.catalogue.links import COUNTING, load_links
from index.catalogue.schema import links, passages, quotations, replies, withdrawals, withheld
from index.catalogue.withdrawals import HOLDING, Withdrawal, load_withdrawals


@dataclass(frozen=True)
class CorrectionCause:
    key: str
    kind: Literal["withdrawn", "replaced", "amended", "removed"]
    # The product, or the document that the farmer was sent.
    name: str = ""
    reason: str = ""


def correction_causes(
    db: Connection, library: PublicLibrary, reply_id: str | None = None
) -> set[tuple[CorrectionCause, str]]:
    """Each cause, with the id of a reply that it affects. They follow from standing, however it arose."""
    ours = replies.c.id == reply_id if reply_id else replies.c.asker.startswith(PREFIX)
    delivered = select(quotations.c.reply_id).join(replies).where(ours, quotations.c.delivered)
    purged = db.scalars(delivered.where(quotations.c.passage_id.is_(None)))
    holding = {withdrawal.id: withdrawal for withdrawal in load_withdrawals(db, HOLDING)}
    return {
        *((CorrectionCause("removed", "removed"), purged_reply) for purged_reply in purged),
        *_of_parts(db, delivered, holding),
        *_of_documents(db, delivered, library),
        *_of_amendments(db, set(db.scalars(delivered))),
        *_of_written(db, ours, holding),
    }


def _of_parts(
    db: Connection, delivered: Select[Any], holding: dict[int, Withdrawal]
) -> Iterator[tuple[CorrectionCause, str]]:
    """Replies that quoted a withdrawn page, passage or product."""
    affected = delivered.join(withheld, withheld.c.passage_id == quotations.c.passage_id).join(withdrawals)
    rows = db.execute(affected.where(HOLDING).add_columns(withheld.c.withdrawal_id)).all()
    documents = documents_by_id(db, {holding[row.withdrawal_id].document_id or 0 for row in rows})
    for reply_id, withdrawal_id in rows:
        withdrawal = holding[withdrawal_id]
        name = str(withdrawal.use) if withdrawal.use else _name(documents[withdrawal.document_id or 0])
        yield _caused_by(withdrawal, name), reply_id


def _of_documents(
    db: Connection, delivered: Select[Any], library: PublicLibrary
) -> Iterator[tuple[CorrectionCause, str]]:
    """Replies that quoted a document which is now withdrawn or replaced."""
    quoted = delivered.join(passages, passages.c.id == quotations.c.passage_id)
    rows = db.execute(quoted.add_columns(passages.c.document_id)).all()
    # A document may have been made private since it was quoted.
    standings = {**library.answer_service.in_force(db, Scope()).standings, **library.in_force(db).standings}
    documents = documents_by_id(db, {row.document_id for row in rows})
    for reply_id, document_id in rows:
        standing, name = standings[document_id], _name(documents[document_id])
        if standing.state == "withdrawn":
            yield (
                CorrectionCause(f"withdrawn-{document_id}", "withdrawn", name, standing.reason or ""),
                reply_id,
            )
        elif standing.state == "replaced":
            yield CorrectionCause(f"replaced-{document_id}", "replaced", name), reply_id


def _of_amendments(db: Connection, reply_ids: set[str]) -> Iterator[tuple[CorrectionCause, str]]:
    for link in load_links(db, COUNTING, links.c.kind == "amends") if reply_ids else ():
        if affected := [reply.id for reply in recipients_of_link(db, link) if reply.id in reply_ids]:
            name = _name(documents_by_id(db, [link.earlier_id])[link.earlier_id])
            cause = CorrectionCause(f"amended-{link.earlier_id}-{link.later_id}", "amended", name)
            yield from ((cause, reply_id) for reply_id in affected)


def _of_written(
    db: Connection, ours: ColumnElement[bool], holding: dict[int, Withdrawal]
) -> Iterator[tuple[CorrectionCause, str]]:
    """Replies in an officer's own words that name a product which was withdrawn later."""
    written = select(replies).where(ours, replies.c.status == "answered", replies.c.message != "")
    for reply in db.execute(written).all():
        for withdrawal in holding.values():
            if _advised(reply, withdrawal):
                yield _caused_by(withdrawal, str(withdrawal.use)), reply.id


def _caused_by(withdrawal: Withdrawal, name: str) -> CorrectionCause:
    return CorrectionCause(f"withdrawal-{withdrawal.id}", "withdrawn", name, withdrawal.reason)


def _advised(reply: Row[Any], withdrawal: Withdrawal) -> bool:
    use = withdrawal.use
    if use is None or withdrawal.made_at < reply.made_at.replace(tzinfo=UTC):
        return False
    return (
        use.is_named_in(reply.message)
        and use.covers_crops_of(f"{reply.question} {reply.message}") is not False
    )


def _name(document: Document) -> str:
    return document.number or document.facts.title or document.file
