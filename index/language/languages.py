"""Tells English, Marathi and Hindi apart, in Devanagari or typed in Latin letters."""

from typing import Literal

import regex

from index.language.word_lists import word_list

Language = Literal["en", "mr", "hi"]
Script = Literal["latin", "devanagari"]
SCRIPTS: tuple[Script, ...] = ("latin", "devanagari")

_DEVANAGARI_WORD = regex.compile(r"[\u0900-\u0963\u0971-\u097f]+")
_LATIN_WORD = regex.compile(r"[a-z]+")
_INITIALS = regex.compile(r"\b[A-Z]{2,}\b")
_MARATHI_ENDINGS = ("च्या", "साठी", "मध्ये", "ांना", "ाचा", "ाची", "ाचे", "ाला", "ावर", "ावा", "ावी", "ावे")


def is_devanagari(text: str) -> bool:
    """Whether over a third of the words are in Devanagari: Marathi and Hindi borrow English freely."""
    return 2 * len(_DEVANAGARI_WORD.findall(text)) > len(_LATIN_WORD.findall(text.lower()))


def script_of(text: str) -> Script:
    return "devanagari" if is_devanagari(text) else "latin"


def language_of(text: str) -> Language:
    """Guesses the language by its common words. A tie is Marathi in Devanagari, and otherwise English."""
    if is_devanagari(text):
        words = _DEVANAGARI_WORD.findall(text)
        marathi = sum(w in word_list("common-mr") or w.endswith(_MARATHI_ENDINGS) or "ळ" in w for w in words)
        hindi = sum(word in word_list("common-hi") for word in words)
        return "hi" if hindi > marathi else "mr"
    # UP and IT are names, and no grammar.
    words = _LATIN_WORD.findall((text if text.isupper() else _INITIALS.sub("", text)).lower())
    languages: tuple[Language, ...] = ("en", "mr", "hi")
    return max(languages, key=lambda code: sum(word in word_list(f"common-{code}") for word in words))
