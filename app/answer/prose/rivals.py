"""Finds another document in force that states the same rule with other figures, citing it or not."""

from collections.abc import Iterator

from app.answer.outcome import Quote
from app.answer.prose.candidates import Candidate
from app.answer.prose.conditions import is_seasonal, rules_out
from app.answer.prose.coverage import share, terms_of
from app.answer.prose.quoting import choose_quote
from app.answer.question.concepts import Concept
from app.answer.question.question import Question
from app.answer.stacks import Stacks
from index.catalogue.documents import Document
from index.catalogue.passages import StoredPassage
from index.language.addressees import addressees_overlap
from index.language.figures import figures_in
from index.language.glossary import Glossary
from index.language.languages import script_of
from index.language.sentences import sentence_spans
from index.language.tokens import terms

# The share of the answering sentence's wording, by rarity, that a restatement of it keeps.
_RESTATED = 0.7
# And the share of what that sentence says of the question.
_ANSWERS_AS_WELL = 0.9
_FEWEST_TERMS = 4
_SEARCHED = 20
_MOST_RIVALS = 2


def with_rivals(question: Question, leader: Candidate, stacks: Stacks, glossary: Glossary) -> list[Quote]:
    """The later leads where the addressees overlap; otherwise the one found for the question does."""
    ours = leader.quote.source.document
    rivals: dict[int, Quote] = {}
    for rival in _rivals(question, leader, stacks, glossary):
        rivals.setdefault(rival.source.document.id, rival)
    latest_first = sorted(rivals.values(), key=lambda quote: _age(quote.source.document))[:_MOST_RIVALS]
    leading = [quote for quote in latest_first if _displaces(quote.source.document, ours)]
    return [*leading, leader.quote, *(quote for quote in latest_first if quote not in leading)]


def _rivals(question: Question, leader: Candidate, stacks: Stacks, glossary: Glossary) -> Iterator[Quote]:
    wanted, source = leader.wanted, leader.quote.source
    stating = [sentence for sentence in _sentences(leader.quote.text) if figures_in(sentence)]
    if not stating or source.passage.kind == "row":
        return
    rule = max(stating, key=lambda sentence: share(wanted.weights, terms_of(sentence)))
    script, figures = script_of(rule), figures_in(rule)
    wording = (
        Concept((term,), {(term,): 1}, term, term) for term in set(terms(rule)) if not term[0].isdigit()
    )
    rarities = {concept: stacks.rarity(concept, script) for concept in wording}
    asked = {c: weight * terms_of(rule).match(c) for c, weight in wanted.weights.items()}
    if len(rarities) < _FEWEST_TERMS or not any(asked.values()):
        return
    for other in stacks.fetch(at for at, _ in stacks.by_words(rarities.items(), script, _SEARCHED)):
        if other.document.id == source.document.id or rules_out(question, other, glossary, wanted.years):
            continue
        restating = [
            sentence
            for sentence in _sentences(other.passage.text)
            if share(rarities, terms_of(sentence)) >= _RESTATED
            and share(asked, terms_of(sentence)) >= _ANSWERS_AS_WELL * share(asked, terms_of(rule))
        ]
        if _differ(figures, figures_in(" ".join(restating))) and _same_subject(leader, other, glossary):
            yield choose_quote(other, rarities, wanted.figure)


def _differ(ours: frozenset[str], theirs: frozenset[str]) -> bool:
    """They give a figure of one of our kinds, such as a sum, that we do not."""
    kinds = {figure.split()[1] for figure in ours}
    return any(figure.split()[1] in kinds for figure in theirs - ours)


def _same_subject(leader: Candidate, other: StoredPassage, glossary: Glossary) -> bool:
    """Orders for other years or schemes repeat each other's sentences, and contradict nothing."""
    ours, theirs = leader.quote.source.document.facts.title, other.document.facts.title
    schemes = [
        {entry for m in glossary.find(title, "schemes") for entry in m.entries} for title in (ours, theirs)
    ]
    seasonal = any(is_seasonal(title, glossary) for title in (ours, theirs))
    return other.passage.part == "body" and not seasonal and schemes[1] <= schemes[0]


def _displaces(rival: Document, ours: Document) -> bool:
    later = bool(rival.facts.date and ours.facts.date) and _age(rival) < _age(ours)
    return later and addressees_overlap(rival.facts.addressees, ours.facts.addressees)


def _age(document: Document) -> int:
    day = document.facts.updated_on or document.facts.date
    return -day.toordinal() if day else 0


def _sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]
