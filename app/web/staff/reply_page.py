"""Arranges a reply's quotes for its page: the answer first, then tables of further doses, then the rest."""

from dataclasses import dataclass
from typing import Literal

from app.answer.log import ReplyFields
from app.answer.outcome import Caution, QuoteRole
from app.answer.visible_reply import VisibleQuote, VisibleReply
from app.standing.changes import PassageChange
from app.web.page_image import has_image
from index.search.dose_rows import dose_row

_READ_FIRST = ("amendment", "ban")


@dataclass(frozen=True)
class QuoteCard(VisibleQuote):
    # Chooses its heading. "also" is an answer after the first.
    label: QuoteRole | Caution | Literal["also"]

    @classmethod
    def of(cls, quote: VisibleQuote, *, after_an_answer: bool = False) -> "QuoteCard":
        role, caution = quote.sent.role, quote.sent.caution
        if caution == "banned" or (caution and role == "answer"):
            return cls(**vars(quote), label=caution)
        return cls(**vars(quote), label="also" if after_an_answer and role == "answer" else role)

    @property
    def crop_url(self) -> str | None:
        located = has_image(self.sent.file) and self.source.passage.regions and not self.withdrawn
        return self.sent.url.replace("?", "/crop?") if located else None


@dataclass(frozen=True)
class ReplyPage:
    reply: ReplyFields
    # The answer, between whatever must be read before it and whatever continues it.
    leading: list[QuoteCard]
    # Further dose rows, in tables that each have one document and one set of columns and units.
    tables: list[list[QuoteCard]]
    following: list[QuoteCard]
    nearest: list[QuoteCard]
    purged: bool
    written_change: PassageChange | None

    @property
    def quotes(self) -> list[QuoteCard]:
        return [*self.leading, *(row for table in self.tables for row in table), *self.following]


def lay_out(reply: VisibleReply) -> ReplyPage:
    cards: list[QuoteCard] = []
    for quote in reply.quotes:
        cards.append(QuoteCard.of(quote, after_an_answer=any(card.label == "answer" for card in cards)))
    cut = next((count for count, card in enumerate(cards, 1) if card.label not in _READ_FIRST), len(cards))
    while cut < len(cards) and cards[cut].label == "continues":
        cut += 1
    tables: dict[object, list[QuoteCard]] = {}
    leading, following = cards[:cut], []
    for card in cards[cut:]:
        if card.label == "also" and not card.change and dose_row(card.source.passage):
            tables.setdefault(_table_of(card), []).append(card)
        elif card.label == "also" and card.withdrawn:  # Under a long table it would be missed.
            leading.append(card)
        else:
            following.append(card)
    quoted = {card.source.id for card in cards}
    nearest = [QuoteCard.of(near) for near in reply.passages if near.source.id not in quoted]
    purged = len(cards) < len(reply.record.quotes)
    return ReplyPage(
        reply.record.fields, leading, list(tables.values()), following, nearest, purged, reply.written_change
    )


def _table_of(row: QuoteCard) -> object:
    passage = row.source.passage
    columns = tuple(cell.heading for cell in passage.cells)
    units = passage.context.removeprefix(passage.group_heading)
    return row.sent.document_id, columns, units, bool(passage.group_heading)
