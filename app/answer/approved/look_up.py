"""Finds the approved answer to a question, if it still holds."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from sqlalchemy import select

from app.answer.approved.matching import shared, unmatched
from app.answer.outcome import Quote
from app.answer.prose.conditions import years_in
from app.answer.prose.coverage import terms_of
from app.answer.prose.deciding import SURE
from app.answer.prose.judged_pairs import judged_pair
from app.answer.prose.quoting import whole_answers
from app.answer.prose.retrieval import weights_in
from app.answer.prose.telling_words import names_rival, surroundings
from app.answer.question.question import Question
from app.answer.scoped_search import ScopedSearch
from app.standing.changes import ChangeFinder
from index.catalogue.passages import StoredPassage, passages_by_id
from index.catalogue.schema import approvals
from index.language.languages import script_of
from index.language.word_lists import folded_word_list

# The share of their concepts that two questions have in common, for the same answer and for a likely one.
_SAME, _ALIKE = 0.7, 0.5
# How much less a rewording may score, in the reranker's log odds.
_LEEWAY = 3
_MAX_TRIED = 2
# The importance of a word that only shapes a question.
_INCIDENTAL = 0.5


@dataclass(frozen=True)
class ApprovedMatch:
    quotes: tuple[Quote, ...]
    # Otherwise the question is only like the approved one, and staff must judge.
    sure: bool


def approved_for(
    question: Question, scoped_search: ScopedSearch, understand: Callable[[str], Question]
) -> ApprovedMatch | None:
    found = []
    for approved, share, source, by in _candidates(question, scoped_search, understand):
        sure = _is_word_for_word(question, approved)
        if not sure:
            if names_rival(question, source, years_in(question.text), scoped_search.in_force.glossary):
                continue
            script = script_of(source.passage.text)
            pairs = [
                judged_pair(wording, weights_in(script, wording, scoped_search), source, [])
                for wording in (question, approved)
            ]
            asked, original = scoped_search.services.reranker.score(pairs)
            if asked <= min(original, SURE) - _LEEWAY:
                continue
            shown = terms_of(f"{source.passage.text}\n{surroundings(source)}")
            strange = (
                c
                for c in unmatched(question, approved)
                if c.importance > _INCIDENTAL and shown.match(c) < 1 / 2
            )
            sure = share >= _SAME and not any(strange)
        first, *rest = whole_answers([Quote.whole(source)], scoped_search)
        found.append(ApprovedMatch((replace(first, approved_by=by if sure else None), *rest), sure))
        if sure:
            return found[-1]
    return next(iter(found), None)


def _candidates(
    question: Question, scoped_search: ScopedSearch, understand: Callable[[str], Question]
) -> Iterator[tuple[Question, float, StoredPassage, str]]:
    """The approved questions that are most like it, each with its passage as that is now read."""
    with scoped_search.services.catalogue.reading() as db:
        rows = db.execute(select(approvals).where(approvals.c.approved_by.is_not(None))).all()
        if not rows:
            return
        shares = ((shared(question, understand(row.question)), row) for row in rows)
        alike = sorted(
            (pair for pair in shares if pair[0] >= _ALIKE), key=lambda pair: (-pair[0], -pair[1].id)
        )
        stored = passages_by_id(db, (row.passage_id for _, row in alike))
        changes, current = ChangeFinder(db, scoped_search.in_force), []
        for share, row in alike:
            source = stored[row.passage_id]
            if source.document.id in scoped_search.in_force.standings and not changes.since(source):
                current += [(share, row, now.id) for now in changes.as_now_read(source)[:1]]
    for share, row, passage_id in current[:_MAX_TRIED]:
        for source in scoped_search.fetch([passage_id]):
            yield understand(row.question), share, source, row.approved_by


def _is_word_for_word(asked: Question, approved: Question) -> bool:
    """The same terms, asking the same thing: "who" is not "when"."""

    def key(question: Question) -> tuple[set[object], frozenset[str]]:
        asking = folded_word_list("interrogatives").intersection(question.words)
        return set(terms_of(question.written).places), asking

    return key(asked) == key(approved)
