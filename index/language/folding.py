"""Folds away differences of script and spelling that do not change what a word means."""

import re
import unicodedata
from collections.abc import Callable
from functools import partial

import regex


def _replacer(old: str, new: str, dropped: str = "") -> Callable[[str], str]:
    """Like `str.translate`, which looks up every letter of a text that is not ASCII."""
    table = dict(zip(old, new, strict=True)) | dict.fromkeys(dropped, "")
    return partial(re.compile(f"[{old}{dropped}]").sub, lambda found: table[found[0]])


_plain_digits = _replacer("०१२३४५६७८९", "0123456789")
_INVISIBLE = "\u200b\u200c\u200d\u00ad\ufeff"
_plain_punctuation = _replacer("–—−‐‑’‘“”", "-----''\"\"", _INVISIBLE)
# Typists do not keep long and short vowels apart (कृषि, कृषी), nor the nasal signs or the nukta.
# ऊ stays, since it is all that tells sugarcane (ऊस) from Hindi "that".
_plain_spelling = _replacer("ीूईँॅॉऑऍॲ", "िुइंेोओएए", "\u093c")
# The eyelash ra is often typed as a hyphen: शेतक-यांना for शेतकऱ्यांना.
_TYPED_EYELASH = regex.compile(r"(?<=\p{Devanagari})-(?=य[ाे](?:[ंचलनतवस]|\b))")
_NASAL_BEFORE_STOP = regex.compile(r"ङ्(?=[क-घ])|ञ्(?=[च-झ])|ण्(?=[ट-ढ])|न्(?=[त-ध])|म्(?=[प-भ])")


def ascii_digits(text: str) -> str:
    """Turns Devanagari digits into ASCII ones. Every character keeps its position."""
    return text if text.isascii() else _plain_digits(text)


def as_typed(text: str) -> str:
    """The text with nothing that would part a word: no invisible joiner, no hyphen for an eyelash ra."""
    return _TYPED_EYELASH.sub("र्", _plain_punctuation(text))


def fold(text: str) -> str:
    """The text in the one spelling that is compared and indexed. Its length may change."""
    if text.isascii():
        return text.lower()
    text = unicodedata.normalize("NFKD", _plain_punctuation(_plain_digits(text))).casefold()
    if text.isascii():
        return text
    text = _TYPED_EYELASH.sub("र्", _plain_spelling(text))
    return _NASAL_BEFORE_STOP.sub("ं", text).replace("ध्द", "द्ध").replace("व्द", "द्व")
