"""The words that set a question apart: those that a quote lacks, and rivals in their place."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

from app.answer.outcome import Quote, wholes
from app.answer.prose.conditions import Years, any_same, counts_another, names_another, years_in
from app.answer.prose.coverage import terms_of
from app.answer.prose.slabs import amounts_asked, words_in_slab
from app.answer.question.concepts import Concept
from app.answer.question.question import Question
from index.catalogue.passages import StoredPassage
from index.language.dates import find_dates, is_date
from index.language.figures import figure_asked
from index.language.glossary import Glossary
from index.language.languages import script_of
from index.language.references import SHORT_CODE
from index.language.tokens import WORD, terms, words
from index.language.word_lists import word_list
from index.search.searchable import name_words

# The weight from which a concept is more than an everyday word.
TELLING = 0.3
_MIN_TERMS_FOR_A_SWAP = 4


def surroundings(source: StoredPassage) -> str:
    """What a passage's words are read with: its headings, and its document's title, name and addressees."""
    document = source.document
    title = document.facts.title
    return "\n".join(
        (source.passage.context, title, name_words(document.file, title), document.facts.addressees)
    )


def with_missing(
    quotes: Iterable[Quote], question: Question, telling: Sequence[Concept]
) -> tuple[Quote, ...]:
    """Gives each quote the `telling` concepts that it lacks, as the asker spelt them.

    Quotes that continue one another are read together.
    """
    spelling = {folded: word for word in WORD.findall(question.written) for folded in words(word)}
    amounts = amounts_asked(question.written)
    marked: list[Quote] = []
    for whole in wholes(quotes):
        texts = [terms_of(text) for quote in whole for text in (quote.text, surroundings(quote.source))]
        script = script_of(whole[0].text)
        # A word that cannot be put into the quote's script may be there all the same.
        lacking = (c for c in telling if c.can_be_said_in(script) and max(t.match(c) for t in texts) < 1 / 2)
        held = {word for quote in whole for word in words_in_slab(amounts, quote.source)}
        lacking = (concept for concept in lacking if not held.issuperset(concept.said))
        missing = tuple(" ".join(spelling.get(word, word) for word in concept.said) for concept in lacking)
        marked += [replace(quote, missing=missing) for quote in whole]
    return tuple(marked)


def names_rival(question: Question, source: StoredPassage, years: set[Years], glossary: Glossary) -> bool:
    """Whether the passage lacks something that the question names, and has another of its kind instead."""
    shown = f"{surroundings(source)}\n{source.passage.text}"
    return (
        _names_alternative(question, shown, glossary)
        or names_another(question.concepts, "schemes", source, glossary)
        or counts_another(question, shown, glossary)
        or _has_other_code(question, shown)
        or _has_other_year(question, source, years)
        or _is_row_for_other_day(question, source)
    )


def is_row_for_a_day(source: StoredPassage) -> bool:
    return any(is_date(cell.text) for cell in source.passage.cells)


def has_word_swapped(concepts: Sequence[Concept], quote: Quote) -> bool:
    """Whether the question is a run of the quote's own words, but for one that has another in its place.

    Someone who words it so closely means the difference, as between a bicycle and a motorcycle advance.
    """
    shown = terms_of(f"{surroundings(quote.source)}\n{quote.source.passage.text}")
    lacking = {
        term for concept in concepts if shown.match(concept) < 1 / 2 for term in terms(" ".join(concept.said))
    }
    asked, text = [term for concept in concepts for term in terms(" ".join(concept.said))], terms(quote.text)
    if len(lacking) != 1 or len(asked) < _MIN_TERMS_FOR_A_SWAP:
        return False
    runs = (
        zip(asked, text[start : start + len(asked)], strict=True)
        for start in range(len(text) - len(asked) + 1)
    )
    return any(
        all(ours == theirs or (ours in lacking and not theirs[0].isdigit()) for ours, theirs in run)
        for run in runs
    )


def _names_alternative(question: Question, shown: str, glossary: Glossary) -> bool:
    text = terms_of(shown)
    for asked, others in _alternatives_in(question.written, glossary):
        if not any(map(text.where, asked)) and any(map(text.where, others)):
            return True
    return False


@lru_cache(100)
def _alternatives_in(question: str, glossary: Glossary) -> list[tuple[list[Concept], list[Concept]]]:
    """For each set of rivals that the question touches, those that it names and the rest."""
    said = terms_of(question)
    named = (([rival for rival in rivals if said.where(rival)], rivals) for rivals in _rivals(glossary))
    return [(asked, [rival for rival in rivals if rival not in asked]) for asked, rivals in named if asked]


@lru_cache(4)
def _rivals(glossary: Glossary) -> list[list[Concept]]:
    def concept(alternative: str) -> Concept:
        names = alternative.replace("_", " ").split("/")
        forms = [form for name in names for entry in glossary.look_up(words(name)) for form in entry.forms]
        wordings = dict.fromkeys(filter(None, (tuple(terms(form)) for form in (*names, *forms))), 1.0)
        return Concept(tuple(names[:1]), wordings, names[0], "")

    return [list(map(concept, rivals.split("="))) for rivals in sorted(word_list("rivals"))]


def _has_other_code(question: Question, shown: str) -> bool:
    """Whether it has PPR-9088, say, and not the PPR-9089 that is asked about."""
    present = terms_of(shown).places
    return any(
        code["letters"].lower() in present and words(code["figures"])[0] not in present
        for code in SHORT_CODE.finditer(question.text)
    )


def _is_row_for_other_day(question: Question, source: StoredPassage) -> bool:
    asked = {found.date for found in find_dates(question.text)}
    if not (asked and is_row_for_a_day(source)):
        return False
    shown = f"{surroundings(source)}\n{source.passage.text}"
    return asked.isdisjoint((source.document.facts.date, *(found.date for found in find_dates(shown))))


def _has_other_year(question: Question, source: StoredPassage, years: set[Years]) -> bool:
    """Whether a day in one year is asked for, and the passage gives only days in others."""
    if not years or figure_asked(question.written) not in ("date", None):
        return False
    named = years_in(f"{source.document.facts.title}\n{source.passage.context}\n{source.passage.text}")
    return bool(named and find_dates(source.passage.text)) and not any_same(years, named)
