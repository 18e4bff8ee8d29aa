"""Cuts text into the terms that BM25 matches. A Devanagari word keeps its vowel signs."""

from functools import cache, lru_cache

import regex
from tantivy import Filter, TextAnalyzerBuilder, Tokenizer

from index.language.folding import fold
from index.language.word_lists import folded_word_list

_WORD = regex.compile(r"\d+(?:,\d{2,3}(?!\d))*(?:\.\d+)?|\p{L}[\p{L}\p{M}]*")
_LATIN_ACCENT = regex.compile(r"[\u0300-\u036f]")
_ENGLISH = TextAnalyzerBuilder(Tokenizer.raw()).filter(Filter.stemmer("english")).build()
# What a noun's last syllable becomes before an ending: पिका-, योजने-, शेतकऱ्या-, बँकां-, फसलों.
_OBLIQUE = regex.compile(r"(?:्या|ियो|िया|ाओ|ाए|[ािुेो])?ं?$")
# One-letter endings are also the last letters of many words, so they count only after an oblique vowel.
_SHORT_ENDING = regex.compile(r"(?<=[ाे]ं?)[तस]$")
_SHORTEST_STEM = 2


def words(text: str) -> list[str]:
    """Folded words and numbers. 10,000 is 10000, and 05.50 is 5.5."""
    return [
        _plain_number(w) if w[0].isdigit() else w for w in _WORD.findall(_LATIN_ACCENT.sub("", fold(text)))
    ]


def is_common(word: str) -> bool:
    return any(word in folded_word_list(f"common-{code}") for code in ("en", "mr", "hi") if _fits(word, code))


def terms(text: str) -> list[str]:
    return [stem(word) for word in words(text) if not is_common(word)]


@lru_cache(200_000)
def stem(word: str) -> str:
    if word.isascii():
        return word if word[0].isdigit() else _ENGLISH.analyze(word)[0]
    bare = next((word[: -len(e)] for e in _endings() if word.endswith(e) and _is_stem(word[: -len(e)])), None)
    if bare is None:
        bare = shorter if len(shorter := _SHORT_ENDING.sub("", word)) > _SHORTEST_STEM + 1 else word
    root = _OBLIQUE.sub("", bare, count=1)
    return root if len(root) >= _SHORTEST_STEM else bare


def _fits(word: str, code: str) -> bool:
    # Romanised grammar words ("pan", "var", "tar") are real words in an English document.
    return word.isascii() == (code == "en")


def _is_stem(rest: str) -> bool:
    """An ending follows an oblique vowel, or a loanword of some length."""
    return len(rest) > _SHORTEST_STEM + 1 or (len(rest) > _SHORTEST_STEM and rest[-1] in "ािुें")


@cache
def _endings() -> list[str]:
    return sorted(folded_word_list("endings"), key=lambda ending: (-len(ending), ending))


def _plain_number(number: str) -> str:
    whole, _, fraction = number.replace(",", "").partition(".")
    return f"{whole.lstrip('0') or '0'}.{fraction.rstrip('0')}".rstrip(".")
