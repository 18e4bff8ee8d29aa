"""Reads the crop, product, strength and pest out of a question."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from app.answer.question.concepts import Concept
from app.answer.question.question import Question
from index.language import products
from index.language.glossary import Glossary
from index.language.tokens import is_verb, terms, words
from index.language.word_lists import folded_word_list

WEEDS = frozenset(("weed", "weeds", "herbicide", "weedicide"))
_PER_CENT = "per cent"
_MEASURES = frozenset(terms("litre millilitre gram kilogram pump acre hectare guntha day week month year"))


@dataclass(frozen=True)
class DoseRequest:
    crops: tuple[Concept, ...]
    pests: tuple[Concept, ...]
    products: tuple[Concept, ...]
    ingredients: frozenset[str]
    strengths: frozenset[str]
    code: str | None
    # What else the question says, beyond the words that any request for a remedy uses.
    others: tuple[Concept, ...]
    asks_if_banned: bool
    # Words that only the tables know as part of a pest's name. A row must have them all.
    pest_marks: tuple[Concept, ...] = ()

    def __str__(self) -> str:
        product = [" + ".join(concept.label for concept in self.products), *sorted(self.strengths)]
        named = [" ".join([*product, (self.code or "").upper()]).strip()]
        return ", ".join(filter(None, [*named, *(concept.label for concept in (*self.crops, *self.pests))]))


def dose_request(question: Question, glossary: Glossary) -> DoseRequest:
    concepts = question.concepts
    named = [concept for concept in concepts if concept.named(products.KIND)]
    pests = _pests(concepts)
    pests = pests or [concept for concept in concepts if concept.english in WEEDS and not named]
    crops = _crops(question, pests)
    rest = [concept for concept in concepts if concept not in (*named, *pests, *crops)]
    codes = {concept: code for concept in rest if (code := _code(concept))}
    return DoseRequest(
        crops=tuple(crops),
        pests=tuple(pests),
        products=tuple(named),
        ingredients=frozenset(_ingredient(concept, question, glossary) for concept in named),
        strengths=frozenset(_strengths(question, named, glossary)),
        code=next(iter(codes.values()), None) if named else None,
        others=tuple(concept for concept in rest if concept not in codes and not _is_filler(concept)),
        asks_if_banned=any(concept.is_among("ban-talk") for concept in rest),
    )


def _pests(concepts: Sequence[Concept]) -> list[Concept]:
    """A word with another sense too gives way to one that has none: टाकू is "put", and टाक्या thrips."""
    named = [concept for concept in concepts if concept.named("pests") and not concept.named("crops")]
    plain = [pest for pest in named if not pest.named("everyday")]
    return plain or [pest for pest in named if not pest.is_among("remedy-talk")]


def _crops(question: Question, pests: list[Concept]) -> list[Concept]:
    named = [concept for concept in question.concepts if concept.named("crops")]
    # "Gram" after a figure is a weight, and a word that has another sense too gives way to one that has not.
    weights = {word for before, word in pairwise(question.words) if before[0].isdigit() or before == "per"}
    named = [
        crop for crop in named if len(crop.entries) == len(crop.named("crops")) or crop.said[0] not in weights
    ]
    plain = [crop for crop in named if len(crop.entries) == len(crop.named("crops"))]
    # In "mango hopper" the crop is part of the pest's name.
    return plain or named or [part for pest in pests for part in pest.parts if part.named("crops")]


def _ingredient(concept: Concept, question: Question, glossary: Glossary) -> str:
    before = [first for first, second in pairwise(question.words) if second == concept.said[0]]
    isomer = folded_word_list("isomers").intersection(before)
    return products.identity([*isomer, *words(concept.named(products.KIND)[0].forms[0])], glossary)


def _strengths(question: Question, named: list[Concept], glossary: Glossary) -> Iterator[str]:
    said = question.words
    ends = {concept.said[-1] for concept in named}
    for at, word in enumerate(said):
        if not (named and word[0].isdigit()) or any(word in concept.said for concept in named):
            continue
        following = said[at + 1 : at + 2]
        senses = [form.lower() for entry in glossary.look_up(following) for form in entry.english]
        if any(set(terms(form)) & _MEASURES for form in (*senses, *following)):
            continue
        marked = _PER_CENT in senses or any(map(products.formulation_code, (*senses, *following)))
        if marked or (at and said[at - 1] in ends) or "%" in question.text:
            yield word


def _is_filler(concept: Concept) -> bool:
    word = concept.said[0]
    everyday_verb = is_verb(word) and concept.entries == concept.named("everyday")
    return word[0].isdigit() or everyday_verb or concept.is_among("remedy-talk")


def _code(concept: Concept) -> str | None:
    forms = [*concept.said[:1], *(form.lower() for entry in concept.entries for form in entry.english)]
    return next(filter(None, map(products.formulation_code, forms)), None)
