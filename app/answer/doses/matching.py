"""What a passage recommends: which product, on which crop, against which pest."""

from dataclasses import dataclass
from functools import lru_cache

import regex

from app.answer.doses.request import WEEDS, DoseRequest
from app.answer.question.concepts import Concept
from index.catalogue.passages import StoredPassage
from index.language import products
from index.language.folding import fold
from index.language.glossary import Entry, Glossary
from index.language.products import Formulation
from index.language.sounds import sound_key
from index.language.tokens import stem, stemmed_word_list, terms, words
from index.language.word_lists import word_list
from index.search.dose_rows import dose_row

# In an advisory: a name with its strength and code, perhaps further ingredients, and then an amount.
_NAME = r"(?:[\p{L}\p{M}-]{2,30} ){0,2}[\p{L}\p{M}-]{2,30}"
_INGREDIENT = rf"{_NAME} ?\d[\d.]* ?%? ?(?:w/[wv] ?)?(?:[\p{{L}}\p{{M}}]{{1,4}}\b ?)?"
_AMOUNT = r"\d[\d. -]{0,12}(?:ml|gm?|kg|l|मिलि|ग्रेम|ग्राम|किलो|लिटर)\b"
_ADVICE = regex.compile(rf"\b(?P<label>{_INGREDIENT}(?:\+ ?{_INGREDIENT}){{0,2}})[ @:(-]{{1,4}}{_AMOUNT}")
_OWN_LABEL = regex.compile(r"[^:\n]{3,60}(?=:)")
_BRACKETED = regex.compile(r"\([^()]*\)")
_PEST_GROUPS = {"caterpillar": "larvae", "sucking pest": "sucking-pests"}
# Within one cell, three consonants are enough to know a word by its sound.
_MIN_SOUND = 3


@dataclass(frozen=True)
class CellWords:
    """A crop or pest cell: its terms, their sounds, and what the glossary finds in it."""

    terms: frozenset[str]
    # The terms of each name in a list: "Pod borer, Stem fly" names no stem borer.
    names: tuple[frozenset[str], ...]
    sounds: frozenset[str]
    entries: frozenset[Entry]
    # A name ends in the word: the milkweed bug is no weed.
    is_weeds: bool

    def says(self, concept: Concept) -> bool:
        if concept.entries:
            return any(name.issuperset(phrase) for name in self.names for phrase in concept.wordings)
        word = concept.said[0]
        return stem(word) in self.terms or not self.sounds.isdisjoint(
            {sound_key(word), sound_key(stem(word))}
        )


@dataclass(frozen=True)
class Dose:
    source: StoredPassage
    # A dose table's row has one; an advisory's paragraph may offer several.
    formulations: tuple[Formulation, ...]
    crop: CellWords
    pest: CellWords
    tabled: bool

    def is_of(self, request: DoseRequest) -> bool:
        return any(
            formulation.ingredients == request.ingredients
            and request.strengths <= formulation.strengths
            and request.code in (None, formulation.code)
            for formulation in self.formulations
        )

    def is_on(self, crop: Concept) -> bool:
        if not crop.entries:
            return self.crop.says(crop)
        # By the glossary alone: "gram" is a word of "green gram", and another crop.
        listed = {entry.forms[0] for entry in self.crop.entries}
        return any(not listed.isdisjoint(_with_groups(entry)) for entry in crop.named("crops"))

    def names(self, pest: Concept) -> bool:
        return not self.pest.entries.isdisjoint(pest.named("pests"))

    def is_against(self, pest: Concept) -> bool:
        if pest.english in WEEDS:
            return self.pest.is_weeds
        if self.names(pest) or self.pest.says(pest):
            return True
        for entry in pest.named("pests"):
            if (members := _PEST_GROUPS.get(entry.forms[0])) and self.pest.terms & stemmed_word_list(members):
                return True
        # Under the crop Mango, the mango hopper is only "Hopper".
        rest = [part for part in pest.parts if not (part.named("crops") and self.is_on(part))]
        return 0 < len(rest) < len(pest.parts) and all(map(self.pest.says, rest))


def dose_in(source: StoredPassage, glossary: Glossary) -> Dose | None:
    passage = source.passage
    headings = f"{source.document.facts.title}\n{passage.context}"
    if row := dose_row(passage):
        weeds = ", weed" if WEEDS.intersection(words(row.pest_heading)) else ""
        crop, pest = _cell_words(row.crop or headings, glossary), _cell_words(row.pest + weeds, glossary)
        formulation = _formulation(row.product, glossary)
        # A heading such as "36% SL" has lost its product's name, and no ban or withdrawal could reach it.
        return Dose(source, (formulation,), crop, pest, tabled=True) if formulation.ingredients else None
    labels = [match["label"] for match in _ADVICE.finditer(fold(passage.text))]
    offered = tuple(_formulation(label, glossary) for label in labels if glossary.find(label, products.KIND))
    if not offered:
        return None
    # A row's first cell, a paragraph's own label or the headings say what the advice is for. Its text may
    # name others in passing.
    own = _OWN_LABEL.match(passage.text)
    about = passage.cells[0].text if passage.cells else headings
    if own and not passage.cells and glossary.find(own[0], "pests"):
        about = own[0]
    crop = _cell_words(headings if glossary.find(headings, "crops") else passage.text, glossary)
    pest = _cell_words(about if glossary.find(about, "pests") else passage.text, glossary)
    return Dose(source, offered, crop, pest, tabled=False)


_formulation = lru_cache(10_000)(products.formulation_of)


@lru_cache(10_000)
def _cell_words(text: str, glossary: Glossary) -> CellWords:
    sounds = (key for word in words(text) if len(key := sound_key(word)) >= _MIN_SOUND)
    names = regex.split(r"[,;\n]", text)
    found = [entry for name in names for mention in glossary.find(name) for entry in mention.entries]
    if not found:  # The tables have misprints.
        found += filter(None, (products.misspelt_crop("".join(words(name)), glossary) for name in names))
    return CellWords(
        frozenset(terms(text)),
        tuple(frozenset(terms(name)) for name in names),
        frozenset(sounds),
        frozenset(found),
        any(not WEEDS.isdisjoint(words(_BRACKETED.sub("", name))[-1:]) for name in names),
    )


def _with_groups(crop: Entry) -> set[str]:
    groups = (line.replace("_", " ").split("=") for line in word_list("crop-groups"))
    return {crop.forms[0], *(group for group, *members in groups if crop.forms[0] in members)}
