"""Reduces a reference number to parts that do not depend on how it was typed."""

import regex

from index.language.dates import month_number
from index.language.folding import fold
from index.language.word_lists import folded_word_list

# प्र.क्र., the case number: the part of a resolution's number that people remember.
CASE = "prakra"
CASE_PATTERN = (
    r"(?:प्र[ .]{0,3}क्र[ं]?|pra?[ .-]{0,2}kra?|(?<!\d )c\.? ?r(?=[ .-]{0,3}(?:no[ .]{0,2})?\d))(?:[ .]{0,2}no)?"
)

_CASE = regex.compile(rf"(?<![\p{{L}}\p{{M}}]){CASE_PATTERN}(?![\p{{L}}\p{{M}}])")
# Offices add their electronic file's number to their own, and nobody types it.
_ELECTRONIC_FILE = regex.compile(r"(?:\b(?:e|इ|इ[. ]*ओ[. ]*क्र|comp[. ]*no|संगणक क्र))[ .:-]{0,4}\d{6,8}(?!\d)")
_INITIALS = regex.compile(r"(?<![\p{L}\d]|\d[ -])[a-z](?:[. ]{1,2}[a-z](?![a-z]))+")
_PART = regex.compile(r"[0-9]+|[\p{L}\p{M}--[ः]]+", regex.V1)
# The letter of a desk, as in ११-अे, is an English letter spelt in Devanagari.
_LETTERS = {
    "अे": "a",
    "ए": "a",
    "एे": "a",
    "ऐ": "a",
    "अ": "a",
    "ब": "b",
    "बि": "b",
    "सि": "c",
    "स": "s",
    "आरबिआय": "rbi",
    "आरबिआइ": "rbi",
}
_CONSONANTS = str.maketrans("कखगघचछजझटठडढणतथदधनपफबभमयरलळवशषसंृऋ", "kkggccjjttddnttddnppbbmyrllvsssnrr")
_LATIN_SOUNDS = str.maketrans("wfzq", "vpjk")


def parts_of(text: str) -> tuple[str, ...]:
    """Cuts a reference number into its codes and figures, without labels or leading zeros."""
    text = _CASE.sub(f" {CASE} ", _ELECTRONIC_FILE.sub(" ", fold(text)))
    text = _INITIALS.sub(lambda initials: regex.sub(r"[. ]", "", initials[0]), text)
    parts: list[str] = []
    for part in _PART.findall(text):
        if part.isdigit():
            next_year = parts and is_year(parts[-1]) and is_year(part) and int(part) == int(parts[-1]) + 1
            parts.append((part[2:] if next_year else part).lstrip("0") or "0")
        elif part not in folded_word_list("number-labels"):
            parts.append(_LETTERS.get(part, part))
    return tuple(parts)


def is_year(part: str) -> bool:
    return len(part) == 4 and part.isdigit() and part.startswith(("19", "20"))


def is_label(word: str) -> bool:
    """Whether a word only announces a number, as "No." does."""
    return fold(word) in folded_word_list("number-labels")


def is_code(word: str) -> bool:
    """Whether a word could be a department's code, being no label, unit, month or everyday word."""
    return not (fold(word) in folded_word_list("not-codes") or is_label(word) or month_number(word))


def same_parts(some: tuple[str, ...], others: tuple[str, ...]) -> bool:
    return len(some) == len(others) and all(map(_same_part, some, others))


def _same_part(one: str, other: str) -> bool:
    """Whether two parts agree: exactly within a script, and by consonants across scripts (purak, पूरक)."""
    if one.isascii() == other.isascii() or one.isdigit() or other.isdigit():
        return one == other
    return _consonants(one) == _consonants(other)


def _consonants(word: str) -> str:
    latin = word.translate(_LATIN_SOUNDS).translate(_CONSONANTS)
    return regex.sub(r"[^a-z]|[aeiouh]", "", latin).replace("m", "n")
