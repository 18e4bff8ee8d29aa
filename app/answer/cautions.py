"""Puts an amendment ahead of the text it changes, and a ban list's entry ahead of the dose."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from app.answer.outcome import Answered, Outcome, Quote
from app.answer.stacks import Stacks
from index.catalogue.standing import Shelf

NEAREST = 10


def with_cautions(outcome: Outcome, shelf: Shelf, stacks: Stacks) -> Outcome:
    # Cutting the list short can drop a passage, but never the caution that stands before it.
    nearest = _cautioned(map(Quote.whole, outcome.nearest), shelf, stacks)[:NEAREST]
    outcome = replace(outcome, nearest=tuple(quote.source for quote in nearest))
    if isinstance(outcome, Answered):
        # Among several products, those that nothing is said against come first.
        quotes = sorted(outcome.quotes, key=lambda quote: quote.source.id in shelf.bans)
        return replace(outcome, quotes=tuple(_cautioned(quotes, shelf, stacks)))
    return outcome


def _cautioned(quotes: Iterable[Quote], shelf: Shelf, stacks: Stacks) -> list[Quote]:
    seen: set[int] = set()

    def expand(quote: Quote) -> Iterator[Quote]:
        at = quote.source.id
        if at not in seen:
            seen.add(at)
            before = [*([shelf.bans[at]] if at in shelf.bans else []), *shelf.amendments.get(at, ())]
            for source in stacks.fetch(before) if before else ():
                yield from expand(Quote.whole(source))
            yield quote

    return [shown for quote in quotes for shown in expand(quote)]
