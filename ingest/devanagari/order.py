"""Puts a word's glyphs, which are drawn left to right, into the order in which it is typed."""

import re
import unicodedata

from ingest.devanagari.script import (
    CONSONANT,
    DRAWN_I,
    NASAL,
    NUKTA,
    RA,
    REPH,
    SHORT_I,
    VIRAMA,
    VOWEL_SIGN,
    has_devanagari,
)

# Counts are bounded so that a long run of nonsense costs no more than its length.
_CLUSTER = f"(?:{CONSONANT}{NUKTA}?{VIRAMA}\u200d?){{0,5}}{CONSONANT}{NUKTA}?"
_SIGNS = f"(?:{VOWEL_SIGN}|{NASAL}){{0,4}}"
_STEPS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        # A ra below a half form belongs before its virama.
        (f"{VIRAMA}{VIRAMA}{RA}", f"{VIRAMA}{RA}{VIRAMA}"),
        (f"({VIRAMA}{RA}|{VIRAMA}|(?:{VOWEL_SIGN}|{NASAL}|{REPH}){{1,3}}){NUKTA}", rf"{NUKTA}\1"),
        (f"((?:{VOWEL_SIGN}|{NASAL}|{REPH}){{1,3}})({VIRAMA}{RA})", r"\2\1"),
        (f"{DRAWN_I}((?:{REPH}|{NASAL}){{0,2}})({_CLUSTER})", rf"\2{SHORT_I}\1"),
        (f"इ({NASAL}?){REPH}", r"ई\1"),
        (f"({_CLUSTER}{_SIGNS}|[ऋऌ]){REPH}", rf"{RA}{VIRAMA}\1"),
        (f"({NASAL})({VOWEL_SIGN}{{1,2}})", r"\2\1"),
    )
]
_LEFT_OVER = str.maketrans({REPH: RA + VIRAMA, DRAWN_I: SHORT_I, "\u200c": "", "\u200d": ""})
# Fonts draw these letters in parts, and typists build them the same way. Applied in this order.
_COMPOSED = {
    "ाे": "ो",
    "ाै": "ौ",
    "ाॅ": "ॉ",
    "अा": "आ",
    "अो": "ओ",
    "अौ": "औ",
    "अॉ": "ऑ",
    "आे": "ओ",
    "आै": "औ",
    "आॅ": "ऑ",
    "एे": "ऐ",
    "ॅं": "ँ",
}
_EYELASH_RA = f"{RA}{VIRAMA}\u200d"
_NUMBER = re.compile(r"\d+(?:[-.,/:]\d+)*")
_TO_DEVANAGARI = str.maketrans("0123456789", "०१२३४५६७८९")


def in_logical_order(drawn: str) -> str:
    """Reorders one word from drawn to typed order, in NFC."""
    word = drawn if drawn.isascii() else unicodedata.normalize("NFD", drawn)
    if has_devanagari(word):
        word = word.replace(_EYELASH_RA, RA + NUKTA + VIRAMA)
        for pattern, replacement in _STEPS:
            word = pattern.sub(replacement, word)
        word = _NUMBER.sub(_in_one_script, word.translate(_LEFT_OVER))
        for parts, letter in _COMPOSED.items():
            word = word.replace(parts, letter)
    return unicodedata.normalize("NFC", "".join(word.split()))


def _in_one_script(number: re.Match[str]) -> str:
    """Writes a number of mixed digits wholly in Devanagari.

    Some fonts draw ASCII digits in Devanagari shapes, so typists mix the two without seeing it.
    """
    return number[0] if number[0].isascii() else number[0].translate(_TO_DEVANAGARI)
