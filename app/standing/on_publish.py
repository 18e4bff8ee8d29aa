"""Works out a document's standing, and that of the others, in the transaction that publishes it."""

from collections.abc import Callable
from datetime import datetime

from sqlalchemy import Connection, insert

from app.standing.linking import link_document
from app.standing.profiles import store_traits
from app.standing.withholding import advice_in, withhold_parts, withhold_products
from index.catalogue import schema
from index.catalogue.audit import AUTOMATIC, Act
from index.catalogue.documents import Document, load_document
from index.catalogue.links import links_of, set_amended
from index.catalogue.revisions import new_revision
from index.catalogue.withdrawals import keep_ban_entries, withdraw_for_watermark, withhold
from index.reading import Reading
from ingest.links.bans import ban_entries, may_advise
from ingest.links.changes import obsolete_quotations
from ingest.links.traits import traits_of, withdrawing_watermark


def prepare_on_publish(document_id: int, reading: Reading, now: datetime) -> Callable[[Connection], None]:
    """Returns what to run in the transaction that publishes a reading.

    The text is read now, so that the write is short.
    """
    title, act = reading.facts.title, Act(AUTOMATIC, now)
    traits = traits_of(reading)
    bans = list(ban_entries(title, reading.passages))
    advising = [index for index, passage in enumerate(reading.passages) if may_advise(title, passage)]
    obsolete = obsolete_quotations(reading.passages) if traits.amendment else {}

    def on_publish(db: Connection) -> None:
        document = load_document(db, document_id)
        store_traits(db, document_id, traits)
        if mark := withdrawing_watermark(reading.facts.watermarks):
            withdraw_for_watermark(db, document_id, mark, act)
        set_amended(db, document, document, {old: [new] for old, new in obsolete.items()})
        refresh_standing(db, document_id, now)
        _store_advice(db, document, advising)
        entries = [(document.passages[index], use) for index, use in bans]
        if proposed := keep_ban_entries(db, document_id, entries, act):
            advice = advice_in(db)
            for withdrawal_id, use in proposed:
                withhold(db, withdrawal_id, [stored.id for stored in advice.recommending(use)])

    return on_publish


def refresh_standing(db: Connection, document_id: int, now: datetime) -> None:
    """Finds a document's links and withheld passages again, after a change to its facts or collections."""
    copies = [end for link in links_of(db, document_id) if link.kind == "copies" for end in link.ends]
    link_document(db, document_id, Act(AUTOMATIC, now))
    withhold_parts(db, [document_id, *copies])
    new_revision(db)


def _store_advice(db: Connection, document: Document, advising: list[int]) -> None:
    if advising:
        rows = [{"passage_id": document.passages[index], "document_id": document.id} for index in advising]
        db.execute(insert(schema.advice), rows)
        withhold_products(db, document)
