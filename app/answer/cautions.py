"""Puts an amendment ahead of the text it changes, and a ban list's entry ahead of the dose."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from app.answer.outcome import Answered, Outcome, Quote
from app.answer.scoped_search import ScopedSearch
from index.catalogue.in_force import InForce

NEAREST = 10


def with_cautions(outcome: Outcome, in_force: InForce, scoped_search: ScopedSearch) -> Outcome:
    # Cutting the list short can drop a passage, but never the caution that stands before it.
    nearest = _cautioned(map(Quote.whole, outcome.nearest), in_force, scoped_search)[:NEAREST]
    outcome = replace(outcome, nearest=tuple(quote.source for quote in nearest))
    if isinstance(outcome, Answered):
        # Among several products, those that nothing is said against come first.
        quotes = sorted(outcome.quotes, key=lambda quote: quote.source.id in in_force.bans)
        return replace(outcome, quotes=tuple(_cautioned(quotes, in_force, scoped_search)))
    return outcome


def _cautioned(quotes: Iterable[Quote], in_force: InForce, scoped_search: ScopedSearch) -> list[Quote]:
    seen: set[int] = set()

    def expand(quote: Quote) -> Iterator[Quote]:
        at = quote.source.id
        if at not in seen:
            seen.add(at)
            before = [*([in_force.bans[at]] if at in in_force.bans else []), *in_force.amendments.get(at, ())]
            for source in scoped_search.fetch(before) if before else ():
                yield from expand(Quote.whole(source))
            yield quote

    return [shown for quote in quotes for shown in expand(quote)]
