"""Lays out a logged reply for a page: why each quote is there, and how it stands today."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from fastapi import HTTPException

from app.answer.reply import SentQuote
from app.standing.changes import ChangeFinder, PassageChange
from app.standing.recipients import LoggedReply, look_up_reply
from app.translating import N_
from app.web.access import in_force_for, scope_for
from app.web.page_image import has_image
from app.web.site import Site
from index.catalogue.in_force import InForce
from index.catalogue.passages import StoredPassage, passages_by_id
from index.catalogue.standing import StandingState
from index.catalogue.tokens import Caller
from index.language.figures import figures_in
from index.search.dose_rows import dose_row

Why = Literal["answer", "amendment", "amended", "ban", "banned", "later", "earlier", "differs", "also"]
_CAUTIONS = ("amendment", "ban")


@dataclass(frozen=True)
class QuoteCard:
    position: int
    sent: SentQuote
    source: StoredPassage
    state: StandingState
    since: PassageChange | None
    why: Why = "answer"

    @property
    def withdrawn(self) -> bool:
        return self.since is not None and self.since.kind == "withdrawn"

    @property
    def pictured(self) -> bool:
        return has_image(self.sent.file)

    @property
    def crop_url(self) -> str | None:
        located = self.pictured and self.source.passage.regions and not self.withdrawn
        return self.sent.url.replace("?", "/crop?") if located else None


@dataclass(frozen=True)
class ReplyPage:
    reply: LoggedReply
    # The answer, after whatever must be read before it.
    leading: list[QuoteCard]
    # Further dose rows, in tables that each have one document and one set of columns and units.
    tables: list[list[QuoteCard]]
    following: list[QuoteCard]
    nearest: list[QuoteCard]
    purged: bool
    # For a reply that an officer wrote, if it names a product that has since been withdrawn.
    written_since: PassageChange | None

    @property
    def quotes(self) -> list[QuoteCard]:
        return [*self.leading, *(row for table in self.tables for row in table), *self.following]


def visible_reply(site: Site, caller: Caller, reply_id: str) -> LoggedReply:
    """As it was sent, each quote with what has become of it, less what the caller may not see."""
    return _open(site, caller, reply_id)[0]


def lay_out(site: Site, caller: Caller, reply_id: str) -> ReplyPage:
    reply, quotes, nearest = _open(site, caller, reply_id)
    scope = replace(scope_for(site, caller), as_of=reply.as_of)
    with site.services.catalogue.reading() as db:
        in_force = site.answer_service.in_force(db, scope)
    quotes, nearest = _with_reasons(quotes, in_force), _with_cautions(nearest, in_force)
    cut = next((at for at, quote in enumerate(quotes, 1) if quote.why not in _CAUTIONS), len(quotes))
    tables: dict[object, list[QuoteCard]] = {}
    leading, following = quotes[:cut], []
    for quote in quotes[cut:]:
        passage = quote.source.passage
        if quote.why == "also" and not quote.since and dose_row(passage):
            columns = tuple(cell.heading for cell in passage.cells)
            units = passage.context.removeprefix(passage.group_heading)
            tables.setdefault(
                (quote.sent.document_id, columns, units, bool(passage.group_heading)), []
            ).append(quote)
        elif quote.why == "also" and quote.withdrawn:  # Under a long table it would be missed.
            leading.append(quote)
        else:
            following.append(quote)
    given = {quote.source.id for quote in quotes}
    others = [near for near in nearest if near.source.id not in given]
    purged = len(quotes) < len(reply.quotes)
    written = reply.message if reply.status == "answered" else ""
    named = (product for product in in_force.products if product.applies_to(written))
    gone = next((PassageChange("withdrawn", product.reason) for product in named), None)
    return ReplyPage(reply, leading, list(tables.values()), following, others, purged, gone)


def _open(site: Site, caller: Caller, reply_id: str) -> tuple[LoggedReply, list[QuoteCard], list[QuoteCard]]:
    limited, in_force = scope_for(site, caller).collections is not None, in_force_for(site, caller)
    with site.services.catalogue.reading() as db:
        reply = look_up_reply(db, reply_id)
        logged = [*reply.quotes, *reply.passages]
        sources = passages_by_id(db, (sent.get("passage_id", 0) for sent in logged))
        changes_of, count = ChangeFinder(db, in_force), len(reply.quotes)
        shown = []
        for position, sent in enumerate(logged):
            if (
                source := sources.get(sent.get("passage_id", 0))
            ) and source.document.id in in_force.standings:
                given = {
                    other.get("document_id", 0) for other in (reply.quotes if position < count else logged)
                }
                state = in_force.standings[source.document.id].state
                shown.append(
                    QuoteCard(position, SentQuote(**sent), source, state, changes_of.since(source, given))
                )
    quotes = [one for one in shown if one.position < count]
    # Withdrawn text is shown only as the record of what someone was told.
    nearest = [one for one in shown if one.position >= count and not one.withdrawn]
    if limited and len(quotes) < count:
        raise HTTPException(404, N_("That reply quotes a collection that you cannot open."))
    refused = reply.status != "answered"
    now = {one.position: {"since": one.since and one.since.kind} for one in shown}
    visible: dict[str, Any] = {
        "quotes": [sent | now.get(position, {}) for position, sent in enumerate(reply.quotes)],
        "passages": [logged[one.position] | now[one.position] for one in nearest],
        # A refusal may name documents of any collection that its asker could see.
        "message": "" if limited and refused and reply.asker != caller.name else reply.message,
    }
    return reply.model_copy(update=visible), quotes, nearest


def _with_cautions(quotes: Sequence[QuoteCard], in_force: InForce) -> list[QuoteCard]:
    ids = {quote.source.id for quote in quotes}
    reasons: dict[int, Why] = {}
    for at in ids:
        if later := ids.intersection(in_force.amendments.get(at, ())):
            for amendment in later:
                reasons.setdefault(amendment, "amendment")
            reasons[at] = "amended"
        if in_force.bans.get(at) in ids:
            reasons |= {in_force.bans[at]: "ban", at: "banned"}
    return [replace(quote, why=reasons.get(quote.source.id, "answer")) for quote in quotes]


def _with_reasons(quotes: Sequence[QuoteCard], in_force: InForce) -> list[QuoteCard]:
    quotes = _with_cautions(quotes, in_force)
    plain = [quote for quote in quotes if quote.why == "answer"]
    return [replace(quote, why=_among(quote, plain)) if quote.why == "answer" else quote for quote in quotes]


def _among(quote: QuoteCard, plain: Sequence[QuoteCard]) -> Why:
    rivals = [other for other in plain if _is_rival(quote, other)]
    if not rivals:
        return "answer" if quote is plain[0] else "also"
    days = [one.sent.updated_on or one.sent.date for one in (quote, *rivals)]
    dated = [day for day in days if day]
    if len(set(dated)) < len(days):
        return "differs"
    return "later" if dated[0] == max(dated) else "earlier"


def _is_rival(one: QuoteCard, other: QuoteCard) -> bool:
    rules = all(q.sent.kind == "prose" and q.source.passage.part != "heading" for q in (one, other))
    if not rules or one.sent.document_id == other.sent.document_id:
        return False
    ours, theirs = figures_in(one.sent.text), figures_in(other.sent.text)
    return bool(ours and theirs) and ours != theirs
