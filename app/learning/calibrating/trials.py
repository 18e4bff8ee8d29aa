"""Runs each labelled question once, keeping all that is needed to decide it again under other weights."""

from dataclasses import dataclass, field

from app.answer.cautions import with_cautions
from app.answer.finder import Finder
from app.answer.outcome import Answered, Refused
from app.answer.prose.candidates import Candidate
from app.answer.prose.conflicts import with_conflicts
from app.answer.prose.deciding import rank
from app.learning.calibrating.labels import Label
from app.learning.calibrating.scoring import Verdict, is_right, judge
from index.catalogue.in_force import InForce
from index.catalogue.passages import Vectors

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


def run_trial(finder: Finder, in_force: InForce, label: Label) -> Trial:
    found = finder.look_up(finder.understand(label.question), in_force)
    if not isinstance(found, tuple):
        return Trial(label, judge(label, with_cautions(found, in_force, finder.scoped_search(in_force))))
    question, scoped_search = found
    search = finder.search
    gathered = search.gather(question, scoped_search, in_force.day)
    if not gathered.shortlist:
        return Trial(label, judge(label, Refused("not_found", ())))
    shortlist = search.read(question, rank(gathered.shortlist, search.ranking).candidates)

    def wins(place: int, candidate: Candidate) -> bool:
        if place >= _MAY_LEAD:
            return is_right(label, candidate.quote)
        quotes = tuple(with_conflicts(question, candidate, scoped_search, finder.glossary))
        return judge(label, with_cautions(Answered(quotes, 1), in_force, scoped_search)).right

    winners = frozenset(
        c.quote.source.id for place, c in enumerate(shortlist) if label.gold and wins(place, c)
    )
    pairs = (
        (
            gathered.retrieval.vectors[c.wanted.script],
            scoped_search.vectors_of([c.quote.source.id])[c.quote.source.id],
        )
        for c in gathered.candidates
        if is_right(label, c.quote)
    )
    return Trial(label, None, gathered.candidates, shortlist, winners, next(pairs, None))
