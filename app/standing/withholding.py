"""Applies the withdrawals that exist to passages that are new: a new reading, a copy, a later bulletin."""

from collections.abc import Iterable, Sequence

from sqlalchemy import Connection, select

from app.standing.affected_passages import Advice, on_page, same_text
from index.catalogue import schema
from index.catalogue.documents import Document, documents_by_id
from index.catalogue.links import copy_groups
from index.catalogue.passages import StoredPassage, load_passages, passages_by_id, passages_of
from index.catalogue.withdrawals import LIVE, Withdrawal, load_withdrawals, release, withhold
from index.language.product_names import ProductUse


def advice_in(db: Connection, document_id: int | None = None) -> Advice:
    """The passages that give advice, in one document or in all.

    Earlier readings are included, since old replies quoted those.
    """
    ids = select(schema.advice.c.passage_id)
    ids = ids if document_id is None else ids.filter_by(document_id=document_id)
    return Advice(load_passages(db, schema.passages.c.id.in_(ids)))


def withhold_products(db: Connection, document: Document) -> None:
    """Applies every product's withdrawal, held or proposed, to a document's advice."""
    if products := load_withdrawals(db, LIVE, schema.withdrawals.c.kind == "product"):
        advice = advice_in(db, document.id)
        affected: dict[ProductUse | None, list[int]] = {}
        for withdrawal in products:
            if withdrawal.use and withdrawal.use not in affected:
                affected[withdrawal.use] = [stored.id for stored in advice.recommending(withdrawal.use)]
            withhold(db, withdrawal.id, affected[withdrawal.use])


def withhold_parts(db: Connection, document_ids: Iterable[int]) -> None:
    """Works out again what withdrawn pages and passages affect in these documents and their copies."""
    groups = copy_groups(db)
    ids = {copy for document_id in document_ids for copy in groups.get(document_id, (document_id,))}
    parts = schema.withdrawals.c.kind.in_(("page", "passage"))
    for withdrawal in load_withdrawals(db, LIVE, parts, schema.withdrawals.c.document_id.in_(ids)):
        for document in documents_by_id(db, ids).values():
            release(db, withdrawal.id, document.passages)
        withhold(db, withdrawal.id, [stored.id for stored in _affected_by(db, withdrawal)])


def affected_by_part(
    db: Connection, document_id: int, page: int | None, passage_id: int | None
) -> list[StoredPassage]:
    """The passages that withdrawing a page or a passage affects, in every reading and in every copy."""
    readings = load_passages(db, schema.passages.c.document_id == document_id)
    if page is not None:
        affected = on_page(readings, page)
    else:
        wanted = passages_by_id(db, [passage_id or 0])[passage_id or 0]
        affected = [wanted, *_in_other_readings(wanted, readings)]
    current = [stored for stored in affected if stored.id in stored.document.passages] or affected
    for copy in documents_by_id(db, set(copy_groups(db).get(document_id, ())) - {document_id}).values():
        theirs = passages_of(db, copy)
        if page is not None and current and copy.pages == current[0].document.pages:
            affected += on_page(theirs, page)
        else:
            affected += [found for stored in current for found in same_text(stored, theirs)]
    return list({stored.id: stored for stored in affected}.values())


def _affected_by(db: Connection, withdrawal: Withdrawal) -> list[StoredPassage]:
    if withdrawal.document_id is None:
        return []
    return affected_by_part(db, withdrawal.document_id, withdrawal.page, withdrawal.passage_id)


def _in_other_readings(wanted: StoredPassage, readings: Sequence[StoredPassage]) -> list[StoredPassage]:
    current = wanted.document.passages
    found = (
        []
        if wanted.id in current
        else same_text(wanted, [stored for stored in readings if stored.id in current])
    )
    earlier = [stored for stored in readings if stored.id not in current and stored.id != wanted.id]
    return found + same_text(wanted, earlier)
