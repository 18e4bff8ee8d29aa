"""A printed line, with the size and weight of its type."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from ingest.page import Box, Word
from ingest.structure.wording import text_of

# A space wider than this many times the type size separates columns or cells, not words.
_WIDE_GAP = 1.1


@dataclass(frozen=True, slots=True)
class TextLine:
    """A whole printed line of one column. In a format with no pages it is a paragraph, and has no size."""

    words: tuple[Word, ...]
    text: str
    box: Box
    size: float
    bold: bool
    # A label with its value, gathered from however many lines. It is a paragraph by itself.
    whole: bool = False

    @property
    def page(self) -> int:
        return self.words[0].page

    @staticmethod
    def of(words: Sequence[Word]) -> "TextLine":
        level = [word for word in words if not word.raised] or list(words)
        upright = Box.around([word.box for word in level])
        across = Box.around([word.box for word in words])
        box = Box(across.left, upright.top, across.right, upright.bottom)
        return TextLine(
            tuple(words), text_of(words), box, median(word.size for word in level), is_bold(level)
        )

    def segments(self, gap: float = _WIDE_GAP) -> list[list[Word]]:
        segments = [[self.words[0]]]
        for before, word in pairwise(self.words):
            if word.box.left - before.box.right > gap * self.size:
                segments.append([])
            segments[-1].append(word)
        return segments


def is_bold(words: Sequence[Word]) -> bool:
    """Whether words are bold on the whole.

    Judged by letters alone, since numbering and punctuation are often left in the plain face.
    """
    letters = [(sum(map(str.isalpha, word.text)), word.bold) for word in words]
    return sum(count for count, bold in letters if bold) > 0.85 * sum(count for count, _ in letters)


def body_size(lines: Iterable[TextLine]) -> float:
    return median([word.size for line in lines for word in line.words] or [0])
