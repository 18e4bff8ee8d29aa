"""Tells a re-saved or rescanned copy from another edition: MinHash finds it, and its figures decide."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import regex
from rapidfuzz.distance import Levenshtein

from index.language.tokens import words
from index.reading import PageText

# With 32 bands of 4, texts that share 60% of their word pairs meet in a band 99 times in 100.
_BANDS, _ROWS = 32, 4
# Signatures are stored, so the hash functions must never change: CRC-32 does not, as a generator might.
_SEEDS = np.array(
    [zlib.crc32(b"a%d" % n) << 32 | zlib.crc32(b"b%d" % n) for n in range(_BANDS * _ROWS)], np.uint64
)
_MIXERS = np.array([0xBF58476D1CE4E5B9, 0x94D049BB133111EB], np.uint64)
_PAGE_NUMBER = regex.compile(r"(?im)^\W*(?:page|पृष्ठ)?\W*\d{1,4}(?: ?(?:of|/|पैकी) ?\d{1,4})?\W*$")
_NEGATIONS = frozenset(words("not no never except नाही नये नहीं"))
# An inward stamp or a printer's header is no longer than this. More is a paragraph.
_MAX_STAMP_WORDS = 12


@dataclass(frozen=True)
class Differences:
    figures: int
    # Places where each has a figure, and they differ. Those that OCR was unsure of are left out.
    other_figures: int
    other_words: int
    # Places where one has a negation or a paragraph that the other lacks.
    additions: int


def signature_of(pages: Sequence[PageText]) -> tuple[int, ...]:
    """The MinHash signature of a text's word pairs. A misread word spoils fewer pairs than longer runs."""
    pairs = {zlib.crc32(f"{a} {b}".encode()) for a, b in pairwise(["", *_words_of(pages), ""])}
    hashes = np.fromiter(pairs, np.uint64)
    return tuple(int(_mixed(hashes ^ seed).min()) >> 32 for seed in _SEEDS)


def bands_of(signature: Sequence[int]) -> list[int]:
    """The signature's locality-sensitive hashes, under which near copies are looked up."""
    return [zlib.crc32(repr((n, *signature[n * _ROWS : (n + 1) * _ROWS])).encode()) for n in range(_BANDS)]


def likeness(one: Sequence[int], other: Sequence[int]) -> float:
    """An estimate of the share of their word pairs that two texts have in common."""
    return sum(a == b for a, b in zip(one, other, strict=True)) / len(one)


def differences(one: Sequence[PageText], other: Sequence[PageText]) -> Differences:
    """Counts the places where two texts differ, by kind."""
    ours, theirs = _words_of(one), _words_of(other)
    unsure = {word for page in (*one, *other) for figure in page.unchecked for word in words(figure)}
    other_figures = other_words = additions = 0
    for here, there in _unlike_runs(ours, theirs):
        if "".join(here) == "".join(there) and not (_figures(here) and _figures(there)):
            continue
        if _figures(here) and _figures(there) and sorted(_figures(here)) != sorted(_figures(there)):
            other_figures += unsure.isdisjoint(_figures(here + there))
        elif abs(len(here) - len(there)) > _MAX_STAMP_WORDS or _NEGATIONS & (set(here) ^ set(there)):
            additions += 1
        else:
            other_words += bool(here and there)
    return Differences(len(_figures(ours)), other_figures, other_words, additions)


def _unlike_runs(ours: list[str], theirs: list[str]) -> list[tuple[list[str], list[str]]]:
    runs: list[tuple[list[str], list[str]]] = [([], [])]
    for step in Levenshtein.opcodes(ours, theirs, score_hint=_MAX_STAMP_WORDS):
        if step.tag == "equal":
            runs.append(([], []))
        else:
            runs[-1][0].extend(ours[step.src_start : step.src_end])
            runs[-1][1].extend(theirs[step.dest_start : step.dest_end])
    return runs


def _mixed(values: "np.typing.NDArray[np.uint64]") -> "np.typing.NDArray[np.uint64]":
    for mixer in _MIXERS:
        values = (values ^ values >> np.uint64(29)) * mixer
    return values


def _words_of(pages: Sequence[PageText]) -> list[str]:
    return [word for page in pages for word in words(_PAGE_NUMBER.sub("", page.text))]


def _figures(run: list[str]) -> list[str]:
    return [word for word in run if word[0].isdigit()]
