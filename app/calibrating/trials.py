"""Runs each labelled question once, keeping all that is needed to decide it again under other weights."""

from dataclasses import dataclass, field

from app.answer.cautions import with_cautions
from app.answer.finder import Finder
from app.answer.outcome import Answered, Refused
from app.answer.prose.candidates import Candidate
from app.answer.prose.deciding import rank
from app.answer.prose.rivals import with_rivals
from app.calibrating.judging import Verdict, is_right, judge
from app.calibrating.labels import Label
from index.catalogue.passages import Vectors
from index.catalogue.standing import Shelf

# Fitting moves a candidate up from further down than this too seldom to be worth a search for its rivals.
_MAY_LEAD = 4


@dataclass(frozen=True)
class Trial:
    label: Label
    # Set when no weight can change the reply: a look-up, or a search that found nothing.
    settled: Verdict | None = None
    retrieved: list[Candidate] = field(default_factory=list)
    shortlist: list[Candidate] = field(default_factory=list)
    # The passages that make a right reply when they lead, once later text has been put ahead of them.
    winners: frozenset[int] = frozenset()
    # The question's vector, and that of a passage which answers it.
    pair: tuple[Vectors, Vectors] | None = None


def run_trial(finder: Finder, shelf: Shelf, label: Label) -> Trial:
    found = finder.look_up(label.question, shelf)
    if not isinstance(found, tuple):
        return Trial(label, judge(label, with_cautions(found, shelf, finder.stacks(shelf))))
    question, stacks = found
    search = finder.search
    gathered = search.gather(question, stacks, shelf.day)
    if not gathered.shortlist:
        return Trial(label, judge(label, Refused("not_found", ())))
    shortlist = search.read(question, rank(gathered.shortlist, search.ranking).candidates)

    def wins(place: int, candidate: Candidate) -> bool:
        if place >= _MAY_LEAD:
            return is_right(label, candidate.quote)
        quotes = tuple(with_rivals(question, candidate, stacks, finder.glossary))
        return judge(label, with_cautions(Answered(quotes, 1), shelf, stacks)).right

    winners = frozenset(
        c.quote.source.id for place, c in enumerate(shortlist) if label.gold and wins(place, c)
    )
    pairs = (
        (
            gathered.retrieval.vectors[c.wanted.script],
            stacks.vectors_of([c.quote.source.id])[c.quote.source.id],
        )
        for c in gathered.candidates
        if is_right(label, c.quote)
    )
    return Trial(label, None, gathered.candidates, shortlist, winners, next(pairs, None))
