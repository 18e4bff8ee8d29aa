"""Runs each labelled question once, keeping all that is needed to decide it again under other weights."""

from dataclasses import dataclass, field

from app.answer.cautions import with_cautions
from app.answer.finder import Finder, SearchNeeded
from app.answer.outcome import Answered, Refused
from app.answer.prose.candidates import Candidate
from app.answer.prose.conflicts import with_conflicts
from app.answer.prose.deciding import rank
from app.answer.prose.quoting import whole_answer, whole_answers
from app.learning.calibrating.labels import Label
from app.learning.calibrating.scoring import Verdict, is_right, judge
from index.catalogue.in_force import InForce
from index.catalogue.passages import Vectors
from index.search.calibration import Features

# Fitting moves a candidate up from further down than this too seldom to be worth a search for conflicts.
_MAY_LEAD = 3


@dataclass(frozen=True)
class Trial:
    label: Label
    # Trials of one fold are never fitted on and judged apart: a library, or some groups of questions.
    fold: str
    # Set when no weight can change the reply: a look-up, or a search that found nothing.
    settled: Verdict | None = None
    # Every candidate's features, with whether its passage answers.
    retrieved: list[tuple[Features, bool]] = field(default_factory=list)
    shortlist: list[Candidate] = field(default_factory=list)
    # The passages that are right once made whole, and those that make a right reply when they lead.
    right: frozenset[int] = frozenset()
    winners: frozenset[int] = frozenset()
    # The question's vector, and that of a passage which answers it.
    pair: tuple[Vectors, Vectors] | None = None


def run_trial(finder: Finder, in_force: InForce, label: Label, fold: str) -> Trial:
    parsed = finder.understand(label.question)
    needed = finder.look_up(parsed, in_force)
    if not isinstance(needed, SearchNeeded) or needed.otherwise:
        return Trial(label, fold, judge(label, finder.find(parsed, in_force)))
    question, scoped_search, search = needed.question, needed.scoped_search, finder.search
    gathered = search.gather(question, scoped_search, in_force.day)
    if not gathered.shortlist:
        return Trial(label, fold, judge(label, Refused("not_found", ())))
    shortlist = search.read(question, rank(gathered.shortlist, search.ranking).candidates)
    gold_files = {gold.file for gold in label.gold}

    def is_right_whole(candidate: Candidate) -> bool:
        quote = candidate.quote
        return quote.source.document.file in gold_files and is_right(
            label, whole_answer(quote, scoped_search)
        )

    def wins(candidate: Candidate) -> bool:
        leading = with_conflicts(question, candidate, shortlist, scoped_search, finder.glossary)
        answered = Answered(tuple(whole_answers(leading, scoped_search)), 1)
        return judge(label, with_cautions(answered, in_force, scoped_search)).right

    right = frozenset(c.quote.source.id for c in shortlist if is_right_whole(c))
    leaders = {c.quote.source.id: c for c in shortlist[:_MAY_LEAD]} if label.gold else {}
    winners = (right - leaders.keys()) | {passage_id for passage_id, c in leaders.items() if wins(c)}
    answering = [c for c in gathered.candidates if c.quote.source.id in right or is_right(label, [c.quote])]
    retrieved = [(c.features, c in answering) for c in gathered.candidates]
    pair = None
    for candidate in answering[:1]:
        source = candidate.quote.source
        pair = (
            gathered.retrieval.vectors[candidate.wanted.script],
            scoped_search.vectors_of([source])[source.id],
        )
    return Trial(label, fold, None, retrieved, shortlist, right, winners, pair)
