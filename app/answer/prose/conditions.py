"""What a question names rules passages out, whatever a model thinks of them."""

import regex

from app.answer.prose.coverage import terms_of
from app.answer.question.concepts import Concept
from app.answer.question.question import Question
from index.catalogue.passages import StoredPassage
from index.language.folding import ascii_digits
from index.language.glossary import Glossary
from index.search.dose_rows import dose_row

_YEAR = regex.compile(
    r"(?i)(?<![\d₹,]|\brs\.? ?|\d\.\d*)(?P<first>(?:19[5-9]|20[0-4])\d)"
    r"(?: ?[-–/] ?(?P<second>(?:20)?\d\d))?(?!\d)"
)
_DATED = regex.compile(r"\d\d?[./-]\d\d?[./-](?P<first>20[0-4]\d)(?!\d)")
# A passage about another of these is about something else.
_EXCLUSIVE = ("seasons", "crops")

# The first and last year: (2024, 2025) for 2024-25, and (2024, 2024) for 2024.
Years = tuple[int, int]


def years_in(text: str) -> set[Years]:
    text = ascii_digits(text)
    found = {(int(match["first"]),) * 2 for match in _DATED.finditer(text)}
    for match in _YEAR.finditer(text):
        first = int(match["first"])
        spans = match["second"] and int(match["second"]) % 100 == (first + 1) % 100
        found.add((first, first + 1 if spans else first))
    return found


def rules_out(question: Question, source: StoredPassage, glossary: Glossary, asked_years: set[Years]) -> bool:
    # A dose is only ever given by the look-up, which holds every part of the row to the question.
    if dose_row(source.passage):
        return True
    return _other_year(asked_years, source) or any(
        _other_one(concepts, kind, source, glossary)
        for kind in _EXCLUSIVE
        if (concepts := [c for c in question.concepts if c.entries and c.named(kind) == c.entries])
    )


def _other_year(asked: set[Years], source: StoredPassage) -> bool:
    if not asked:
        return False
    facts, passage = source.document.facts, source.passage
    titled, written = years_in(facts.title), years_in(f"{passage.context}\n{passage.text}")
    issued = {(facts.date.year,) * 2} if facts.date else set()
    if any(_same_years(years, other) for years in asked for other in titled | written):
        return False
    # A standing rule names no year of its own, and holds for any.
    dated = titled or any(first != last for first, last in written)
    return bool(dated) and asked.isdisjoint(issued)


def _same_years(asked: Years, other: Years) -> bool:
    if asked[0] != asked[1] and other[0] != other[1]:
        return asked == other
    return not {*asked}.isdisjoint(other)


def _other_one(asked: list[Concept], kind: str, source: StoredPassage, glossary: Glossary) -> bool:
    """The nearest of text, headings and title that names any of the kind decides."""
    passage = source.passage
    texts = (f"{passage.context}\n{passage.text}", source.document.facts.title)
    if any(terms_of(texts[0]).match(concept) for concept in asked):
        return False
    titled = any(terms_of(texts[1]).match(concept) for concept in asked)
    # Under a title that names the crop, a paragraph may mention another in passing; a row may not.
    if titled and passage.kind != "row":
        return False
    return any(
        mention.entries == tuple(entry for entry in mention.entries if entry.kind == kind)
        for text in texts[: 1 if titled else 2]
        for mention in glossary.find(text)
    )
