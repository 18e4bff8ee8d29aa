"""The facts of Devanagari spelling that reading glyphs depends on."""

import re
from functools import lru_cache

UNKNOWN = "\ufffd"
VIRAMA, NUKTA, RA, SHORT_I = "्", "़", "र", "ि"
# Signs that are drawn away from where they are typed. Private characters stand for them until
# they are moved, so text that is already in typed order is never reordered.
REPH = "\ue000"
DRAWN_I = "\ue001"

CONSONANT = "[\u0915-\u0939\u0958-\u095f\u0978-\u097f]"
VOWEL_SIGN = "[\u093a\u093b\u093e-\u094c\u094e\u094f\u0955-\u0957\u0962\u0963]"
NASAL = "[\u0900-\u0902]"

_DEVANAGARI = re.compile(f"[\u0900-\u097f{REPH}{DRAWN_I}]")
_DEPENDENT = re.compile(f"{VOWEL_SIGN}|{NASAL}|[ः{VIRAMA}{NUKTA}{REPH}]")
_AWAITING = re.compile(f"(?:{DRAWN_I}(?:{REPH}|{NASAL})*|{VIRAMA}\u200d?)$")
# Marathi offices write the letter A as अे and अॅ.
_IMPOSSIBLE = re.compile(
    f"(?<!{CONSONANT})(?<![{NUKTA}\u200c\u200d])(?!(?<=[अए])[ेॅ])(?:{VOWEL_SIGN}|{VIRAMA})|^{NASAL}|^ः."
)


def has_devanagari(text: str) -> bool:
    return _DEVANAGARI.search(text) is not None


@lru_cache(maxsize=4096)
def joins_previous(text: str) -> bool:
    return _DEPENDENT.match(text) is not None


@lru_cache(maxsize=4096)
def joins_next(text: str) -> bool:
    return _AWAITING.search(text) is not None


def is_impossible(word: str) -> bool:
    """Whether it has a sign with no letter to carry it, as text from a wrong map often does."""
    return _IMPOSSIBLE.search(word) is not None
