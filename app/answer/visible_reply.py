"""A logged reply as one caller may see it today, with what has become of each quote."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Connection

from app.answer.log import LoggedQuote, LoggedReply, ReplyRecord
from app.answer.outcome import QuoteRole
from app.answer.reply import SentQuote
from app.standing.changes import ChangeFinder, PassageChange
from app.translating import N_
from index.catalogue.in_force import InForce
from index.catalogue.passages import StoredPassage
from index.catalogue.standing import StandingState
from index.errors import NotFoundError


@dataclass(frozen=True)
class VisibleQuote:
    position: int
    sent: SentQuote
    source: StoredPassage
    state: StandingState
    change: PassageChange | None

    @property
    def role(self) -> QuoteRole:
        return self.sent.role

    @property
    def withdrawn(self) -> bool:
        return self.change is not None and self.change.kind == "withdrawn"


@dataclass(frozen=True)
class VisibleReply:
    # Less what the caller may not see. Its quotes include those that have been purged.
    record: ReplyRecord
    quotes: list[VisibleQuote]
    likely: list[VisibleQuote]
    passages: list[VisibleQuote]
    # For a reply that an officer wrote, if it names a product that has since been withdrawn.
    written_change: PassageChange | None

    def as_json(self) -> LoggedReply:
        """Each quote has `since`, the kind of change that has come to it."""
        changes = {quote.position: quote.change for quote in (*self.quotes, *self.likely, *self.passages)}
        logged = self.record.as_json()
        quotes = (*self.record.quotes, *self.record.likely, *self.record.passages)
        for quote, fields in zip(quotes, (*logged.quotes, *logged.likely, *logged.passages), strict=True):
            if quote.position in changes:
                change = changes[quote.position]
                fields["since"] = change and change.kind
        return logged


def visible_reply(
    db: Connection, record: ReplyRecord, in_force: InForce, viewer: str, *, limited: bool
) -> VisibleReply:
    """`in_force` is of the viewer's scope, and `limited` says that this leaves out some collections."""
    changes = ChangeFinder(db, in_force)

    def visible(quotes: Sequence[LoggedQuote], given_with: Sequence[LoggedQuote]) -> list[VisibleQuote]:
        documents = {quote.source.document.id for quote in given_with if quote.source}
        return [
            VisibleQuote(q.position, q.sent, q.source, standing.state, changes.since(q.source, documents))
            for q in quotes
            if q.sent and q.source and (standing := in_force.standings.get(q.source.document.id))
        ]

    quotes = visible(record.quotes, record.quotes)
    if limited and len(quotes) < len(record.quotes):
        raise NotFoundError(N_("That reply quotes a collection that you cannot open."))
    everything = (*record.quotes, *record.unsent, *record.likely, *record.passages)
    # Withdrawn text is shown only as the record of what someone was told.
    unsent, passages = (
        [quote for quote in visible(listed, everything) if not quote.withdrawn]
        for listed in (record.unsent, record.passages)
    )
    likely = visible(record.likely, everything)
    if len(likely) < len(record.likely) or any(quote.withdrawn for quote in likely):
        likely = []  # What is left might be a rule without its exception.
    fields, answered = record.fields, record.fields.status == "answered"
    if limited and not answered and fields.asker != viewer:
        # A refusal may name documents of any collection that its asker could see.
        fields = fields.model_copy(update={"message": ""})
    shown = ReplyRecord(fields, record.quotes, *map(_as_logged, (unsent, likely, passages)))
    withdrawn = (p for p in in_force.products if answered and p.applies_to(fields.message))
    written_change = next((PassageChange("withdrawn", product.reason) for product in withdrawn), None)
    return VisibleReply(shown, quotes, likely, passages, written_change)


def _as_logged(quotes: Sequence[VisibleQuote]) -> list[LoggedQuote]:
    return [LoggedQuote(quote.position, quote.source, quote.sent) for quote in quotes]
