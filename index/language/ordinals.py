"""Ordinals in English, Marathi and Hindi, and the thing that each counts."""

from functools import cache, lru_cache
from itertools import pairwise

from index.language.figures import folded_pattern
from index.language.folding import fold
from index.language.glossary import Glossary
from index.language.tokens import is_common, stem, words
from index.language.word_lists import word_list

_ENDINGS = ("वा", "वी", "वे", "व्या", "वीं", "वां", "वें")
_IN_FIGURES = folded_pattern(rf"(?<![\d.,])(\d\d?) ?(?:st|nd|rd|th|{'|'.join(_ENDINGS)})(?![\p{{L}}\p{{M}}])")


@lru_cache(20_000)
def counted_things(text: str, glossary: Glossary) -> frozenset[tuple[int, str]]:
    """Each ordinal with the word after it: (12, "instalment") for "12th instalment" or बारावा हप्ता."""
    spelt = _IN_FIGURES.sub(lambda match: _names().get(int(match[1]), match[0]), fold(text))
    said = [word for word in words(spelt) if word in _ordinals() or not is_common(word)]
    return frozenset(
        (_ordinals()[word], thing)
        for word, following in pairwise(said)
        if word in _ordinals()
        for thing in _senses(following, glossary)
    )


def _senses(word: str, glossary: Glossary) -> list[str]:
    return [entry.forms[0] for entry in glossary.look_up([word])] or [stem(word)]


@cache
def _ordinals() -> dict[str, int]:
    ordinals: dict[str, int] = {}
    for number, *spellings in (group.split("=") for group in word_list("ordinals")):
        for spelling in spellings:
            endings = _ENDINGS if spelling.endswith("-") else ("",)
            ordinals |= {fold(spelling.removesuffix("-") + ending): int(number) for ending in endings}
    return ordinals


@cache
def _names() -> dict[int, str]:
    return {number: word for word, number in _ordinals().items() if word.isascii()}
