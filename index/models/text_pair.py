"""What the reranker reads: a question, a passage, and what code has found out about their words."""

from typing import NamedTuple

import numpy as np
from tokenizers import Encoding

from index.models.checkpoint import Floats

# A tuning has a weight for each, so their number and order are part of its format.
CUES = (
    # Of a word of the question.
    "weight", "in_text", "in_headings", "in_title", "lacking", "lacking_but_beside", "lacking_but_a_title",
    "lacking_everywhere", "lacking_name", "lacking_term", "untranslated", "tells_apart",
    "in_slab", "off_slab",
    # Of a word of the passage.
    "asked", "asked_weight", "half_asked", "own", "own_unasked", "own_in_row", "title", "heading",
)  # fmt: skip


class CuedWord(NamedTuple):
    # 0 in the question and 1 in the passage.
    side: int
    start: int
    end: int
    # In hundredths, in the order of `CUES`.
    cues: tuple[int, ...]


class TextPair(NamedTuple):
    asked: str
    shown: str
    words: tuple[CuedWord, ...] = ()


def token_cues(pair: TextPair, encoding: Encoding) -> Floats:
    """A row for each token: the cues of the word that it ends in."""
    table = np.array([(0,) * len(CUES), *(word.cues for word in pair.words)], np.float32) / np.float32(100)
    rows = [[0] * (len(text) + 1) for text in (pair.asked, pair.shown)]
    for row, word in enumerate(pair.words, 1):
        rows[word.side][word.start + 1 : word.end + 1] = [row] * (word.end - word.start)
    tokens = zip(encoding.sequence_ids, encoding.offsets, strict=True)
    return table[[0 if side is None else rows[side][end] for side, (_, end) in tokens]]
