"""Counts SMS segments, and cuts long text only where no figure is parted from its unit."""

from collections.abc import Callable, Iterator

import regex

from index.language.sentences import sentence_spans

# GSM 03.38. A character of the extension table takes two places.
_GSM = frozenset(
    "@£$¥èéùìòÇ\nØø\rÅåΔ_ΦΓΛΩΠΨΣΘΞÆæßÉ !\"#¤%&'()*+,-./0123456789:;<=>?"
    "¡ABCDEFGHIJKLMNOPQRSTUVWXYZÄÖÑÜ§¿abcdefghijklmnopqrstuvwxyzäöñüà"
)
_GSM_EXTENSION = frozenset("^{}\\[~]|€\f")
# The places in a message of one segment, and in each segment of a longer one.
_GSM_PLACES, _UCS2_PLACES = (160, 153), (70, 67)
# "Rs. 5" needs the word before its figure; "5 ml per litre of water" needs the five after.
_WORDS_BEFORE, _WORDS_AFTER = 2, 5
_WORD = regex.compile(r"\S+\s*")
_FIGURE = regex.compile(r"\d")


def is_gsm(text: str) -> bool:
    return set(text) <= _GSM | _GSM_EXTENSION


def segments(text: str) -> int:
    """How many SMS segments the text takes."""
    if is_gsm(text):
        (single, each), widths = _GSM_PLACES, [1 + (letter in _GSM_EXTENSION) for letter in text]
    else:
        (single, each), widths = _UCS2_PLACES, [1 + (ord(letter) > 0xFFFF) for letter in text]
    if sum(widths) <= single:
        return 1
    count, used = 1, 0
    for width in widths:  # A character of two places is never shared between segments.
        count, used = (count + 1, width) if used + width > each else (count, used + width)
    return count


def cut(text: str, fits: Callable[[str], bool]) -> list[str]:
    """Cuts text into pieces that fit, between sentences where that is enough.

    A piece with no safe place to cut is left too long.
    """
    pieces = [""]
    for run in _runs(text, fits):
        if pieces[-1] and not fits(pieces[-1] + run):
            pieces.append("")
        pieces[-1] += run
    return [piece.strip() for piece in pieces]


def _runs(text: str, fits: Callable[[str], bool]) -> Iterator[str]:
    found = list(_WORD.finditer(text))
    bound: set[int] = set()
    for index, word in enumerate(found):
        if _FIGURE.search(word[0]):
            bound.update(range(index - _WORDS_BEFORE + 1, index + _WORDS_AFTER + 1))
    safe = [word.start() for index, word in enumerate(found) if index not in bound]
    # "5 ml. per litre" may be taken for two sentences, so their ends get no more trust than other gaps.
    starts = sorted({0, *(start for start, _ in sentence_spans(text) if start in safe)})
    for start, end in zip(starts, [*starts[1:], len(text)], strict=True):
        inner = [] if fits(text[start:end]) else [offset for offset in safe if start < offset < end]
        yield from (text[left:right] for left, right in zip([start, *inner], [*inner, end], strict=True))
