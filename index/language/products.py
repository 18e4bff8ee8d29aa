"""Tells which product or crop a name means. One product's dose must never be given for another."""

from dataclasses import dataclass
from functools import cache

import regex
from rapidfuzz import process
from rapidfuzz.distance import OSA

from index.language.folding import fold
from index.language.glossary import Entry, Glossary
from index.language.sounds import sound_key
from index.language.tokens import words
from index.language.word_lists import folded_word_list, word_list

KIND = "products"

# Lengths, in letters and in consonants, from which a name stays distinctive despite one slip.
LONG_SPELLING = 7
_LONG_SOUND = 7
MIN_SOUND = 4
_STRENGTH = regex.compile(r"(\d+(?:\.\d+)?) ?(?:%|g ?/ ?l\b|टक्के|(?=[a-z]{2,3}\b))")
_BRACKETED = regex.compile(r"(?<!^)\([^()]*\)?")


@dataclass(frozen=True)
class Formulation:
    """A product as a label names it: "Carboxin 37.5% + Thiram 37.5% DS"."""

    # For each ingredient, its `identity`.
    ingredients: frozenset[str]
    strengths: frozenset[str]
    code: str | None


def formulation_of(label: str, glossary: Glossary) -> Formulation:
    label = fold(label)
    ingredients = set()
    for part in _BRACKETED.sub(" ", label).split("+"):
        name = words(part[: strength.start()] if (strength := _STRENGTH.search(part)) else part)
        if known := identity(name, glossary):
            ingredients.add(known)
    strengths = (words(number)[0] for number in _STRENGTH.findall(label))
    codes = (code for word in words(label) if (code := formulation_code(word)))
    return Formulation(frozenset(ingredients), frozenset(strengths), next(codes, None))


def formulations_in(text: str) -> tuple[Formulation, ...]:
    """Each strength in per cent in running text, with the code that follows it, whatever the product."""
    text, found = _BRACKETED.sub(" ", fold(text)), []
    for strength in _STRENGTH.finditer(text):
        if strength[0].endswith(("%", "टक्के")):
            after = [word for word in words(text[strength.end() :][:20]) if word not in ("w", "v")]
            code = formulation_code(after[0]) if after else None
            found.append(Formulation(frozenset(), frozenset(words(strength[1])), code))
    return tuple(dict.fromkeys(found))


def without_formulation(label: str) -> str:
    return (label[: strength.start()] if (strength := _STRENGTH.search(label)) else label).strip()


def identity(name: list[str], glossary: Glossary) -> str:
    """The glossary's name for a product, or else the sound of its distinctive words."""
    if mentions := glossary.find_in(name, KIND):
        isomer = folded_word_list("isomers").intersection(name[: mentions[0].start][-1:])
        return " ".join([*isomer, mentions[0].entries[0].forms[0]])
    distinctive = "".join(w for w in name if w not in word_list("salts") and not formulation_code(w))
    entry = misspelt_product(distinctive, glossary)
    return entry.forms[0] if entry else sound_key(distinctive)


def misspelt_product(word: str, glossary: Glossary) -> Entry | None:
    """The one product that a word is a slip away from, when no other comes close."""
    spellings, sounds = _names(glossary, KIND)
    if word.isascii() and len(word) >= LONG_SPELLING and (entry := _clearly_nearest(word, spellings, 1)):
        return entry
    key = sound_key(word)
    if len(key) < MIN_SOUND:
        return None
    return _clearly_nearest(key, sounds, int(len(key) >= _LONG_SOUND))


def misspelt_crop(word: str, glossary: Glossary) -> Entry | None:
    """As for a product, but by spelling alone, and with the first letter right: custard is no mustard."""
    if not (word.isascii() and len(word) >= LONG_SPELLING):
        return None
    spellings = {name: crops for name, crops in _names(glossary, "crops")[0].items() if name[0] == word[0]}
    return _clearly_nearest(word, spellings, 1)


def formulation_code(word: str) -> str | None:
    return _codes().get(word)


def _clearly_nearest(word: str, names: dict[str, set[Entry]], slips: int) -> Entry | None:
    near = process.extract(word, list(names), scorer=OSA.distance, score_cutoff=slips + 1, limit=None)
    if not near or (best := near[0][1]) > slips:
        return None
    rivals = {entry for name, distance, _ in near if distance <= 2 * best for entry in names[name]}
    return rivals.pop() if len(rivals) == 1 else None


@cache
def _names(glossary: Glossary, kind: str) -> tuple[dict[str, set[Entry]], dict[str, set[Entry]]]:
    spellings: dict[str, set[Entry]] = {}
    sounds: dict[str, set[Entry]] = {}
    for entry in glossary.entries:
        for form in entry.forms if entry.kind == kind else ():
            spellings.setdefault(joined := "".join(words(form)), set()).add(entry)
            sounds.setdefault(sound_key(joined), set()).add(entry)
    return spellings, sounds


@cache
def _codes() -> dict[str, str]:
    return {code: group.split("=")[0] for group in word_list("formulations") for code in group.split("=")}
