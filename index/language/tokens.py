"""Cuts text into the terms that BM25 matches. A Devanagari word keeps its vowel signs."""

from collections.abc import Callable
from functools import cache, lru_cache

import regex
from tantivy import Filter, TextAnalyzerBuilder, Tokenizer

from index.language.folding import fold
from index.language.word_lists import folded_word_list

WORD = regex.compile(r"\d+(?:,\d{2,3}(?!\d))*(?:\.\d+)?|\p{L}[\p{L}\p{M}]*")
_LATIN_ACCENT = regex.compile(r"[\u0300-\u036f]")
_ENGLISH = TextAnalyzerBuilder(Tokenizer.raw()).filter(Filter.stemmer("english")).build()
# What a noun's last syllable becomes before an ending: पिका-, योजने-, शेतकऱ्या-, बँकां-, फसलों.
_OBLIQUE = regex.compile(r"(?:्य[ाे]?|िय[ाेो]|ाओ|ाए|[ािुेो])?ं?$")
# These are also the last letters of many words, so they count only after an oblique vowel.
_SHORT_ENDING = regex.compile(r"(?<=..[ाे]ं?|....[िु])त$|(?<=....[ािे]ं?)स$")
_ONLY_VERBS = ("ेगा", "ेगि", "ेंगे", "लाय", "ायचे", "ायचा", "ायचि", "ायचं", "ायला")
_MAX_ENDING_LETTERS = 12
_MIN_STEM_LETTERS = 2
_MIN_ROOT_LETTERS = 3


def words(text: str) -> list[str]:
    """Cuts a text into folded words and numbers. 10,000 is 10000, and 05.50 is 5.5."""
    found = WORD.findall(_LATIN_ACCENT.sub("", fold(text)))
    return [_plain_number(word) if word[0].isdigit() else word for word in found]


def is_common(word: str) -> bool:
    """Whether a folded word is a grammar word, which search ignores.

    Romanised ones do not count: "pan", "var" and "tar" are real words in English.
    """
    return word in _common_words()


def terms(text: str) -> list[str]:
    """The stems of a text's words, without the common ones: what BM25 indexes and matches."""
    return [stem(word) for word in words(text) if not is_common(word)]


@lru_cache(200_000)
def stem(word: str) -> str:
    """Reduces a folded word, in any of the three languages, to what its inflected forms share."""
    if word.isascii():
        return word if word[0].isdigit() else _ENGLISH.analyze(word)[0]
    word = word.replace("ऊ", "उ")
    bare = _strip_ending(word, "endings", _is_noun) or _SHORT_ENDING.sub("", word)
    # Twice, so that a word which only looks inflected (कपाशी) loses the same letters in all its forms.
    bare = without_ending(bare)
    root = _OBLIQUE.sub("", _verb_root(word) or bare, count=1)
    # A word that ends in such a letter by itself (जाहिरात) has lost it above, so its other forms must too.
    if (shorter := _SHORT_ENDING.sub("", root)) != root:
        root = _OBLIQUE.sub("", shorter, count=1)
    return root if len(root) >= _MIN_STEM_LETTERS else bare


def without_ending(word: str) -> str:
    """A Marathi or Hindi noun without its case ending."""
    return _strip_ending(word, "endings", _is_noun) or word


def is_verb(word: str) -> bool:
    return _verb_root(word) is not None or word.endswith(_ONLY_VERBS)


def _verb_root(word: str) -> str | None:
    bare = without_ending(word)
    return _strip_ending(word, "verb-endings", _is_root) or _strip_ending(bare, "verb-endings", _is_root)


def _strip_ending(word: str, endings: str, fits: Callable[[str], bool]) -> str | None:
    """Removes the longest ending in the named word list that leaves a rest which `fits`."""
    known = folded_word_list(endings)
    cuts = range(max(0, len(word) - _MAX_ENDING_LETTERS), len(word))
    rests = (word[:cut] for cut in cuts if word[cut:] in known)
    return next(filter(fits, rests), None)


def _is_noun(rest: str) -> bool:
    """Whether a case ending can follow this: it ends in an oblique vowel, or is a longer loanword."""
    return len(rest) > _MIN_ROOT_LETTERS or (len(rest) == _MIN_ROOT_LETTERS and rest[-1] in "ाेंइ")


def _is_root(rest: str) -> bool:
    return len(rest) >= _MIN_ROOT_LETTERS and rest[-1] not in "्ािुेों"


@cache
def stemmed_word_list(name: str) -> frozenset[str]:
    return frozenset(map(stem, folded_word_list(name)))


@cache
def longest_first(endings: str) -> list[str]:
    """The folded entries of the named word list, longest first."""
    return sorted(folded_word_list(endings), key=lambda ending: (-len(ending), ending))


@cache
def _common_words() -> frozenset[str]:
    native = folded_word_list("common-mr") | folded_word_list("common-hi")
    return folded_word_list("common-en") | {word for word in native if not word.isascii()}


def _plain_number(number: str) -> str:
    whole, _, fraction = number.replace(",", "").partition(".")
    return f"{whole.lstrip('0') or '0'}.{fraction.rstrip('0')}".rstrip(".")
