"""Cuts a line at its wide gaps, and tells which of the pieces are values."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import regex

from ingest.page import Line, Word
from ingest.tables import cues
from ingest.tables.wraps import line_height

# In ems. The spaces of justified text are seldom as wide, and two typed spaces are wider.
_WIDE_GAP = 1.0
_SAME_GAP = 0.15
_MAX_VALUE_WORDS = 8
_MAX_SUB_HEADING_WORDS = 5
_COLON = regex.compile(r"[:ः][-–]?|=")
_CURRENCY = regex.compile(r"(?i)₹|rs\.?|inr|रु\.?")
_AMOUNT = regex.compile(r"(?i)(?:(?:inr|रु|रू|up ?to|max|min)\.? ?(?:rs\.?|₹)? ?|-)\d|(?:free|no charges?)$")
_HOLDS_AMOUNT = regex.compile(r"(?i)(?:₹|\brs\.?|रु\.) ?\d")
_FIRST_HEADING = regex.compile(r"(?i)particulars?|description|items?|crops?|category|तपशील|विवरण")
_ITEM = regex.compile(r"\(?\d{1,2}(?:\)|\.(?!\d))(?: |\p{L})")
_BULLET = regex.compile(r"[•●○◦▪■➢➤►❖◆♦·*\ufffd]|\d{1,2}(?:\.\d{1,2}){1,3}\.|\d\.\d\.\d+|\(?\w{1,4}\)")


@dataclass(frozen=True, slots=True)
class LinePiece:
    """Words with no wide gap between them."""

    words: tuple[Word, ...]

    @property
    def left(self) -> float:
        return self.words[0].box.left

    @property
    def right(self) -> float:
        return self.words[-1].box.right

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def is_label(self) -> bool:
        """Whether it only numbers or marks its line."""
        return cues.is_serial(self.text) or bool(_BULLET.fullmatch(self.text))

    @property
    def follows_colon(self) -> bool:
        return self.text[0] in ":ः="

    @property
    def is_value(self) -> bool:
        text = self.text
        figure = cues.opens_with_figure(text) or _AMOUNT.match(text) or _HOLDS_AMOUNT.search(text)
        short = len(self.words) <= _MAX_VALUE_WORDS and not _ITEM.match(text)
        return self.follows_colon or (len(text) <= 4 and cues.is_nil(text)) or bool(figure and short)


@dataclass(frozen=True)
class SpacedLine:
    line: Line

    @cached_property
    def size(self) -> float:
        return line_height(self.line)

    @cached_property
    def phrases(self) -> list[LinePiece]:
        words = self.line.words
        if self._is_justified():
            return [LinePiece(words)]
        runs = [[words[0]]]
        for before, word in pairwise(words):
            # A colon or a rupee sign in a column of its own belongs to the value after it.
            awaits = all(_COLON.fullmatch(w.text) or _CURRENCY.fullmatch(w.text) for w in runs[-1])
            if word.box.left - before.box.right > _WIDE_GAP * self.size and not (awaits and len(runs) > 1):
                runs.append([])
            runs[-1].append(word)
        return [LinePiece(tuple(run)) for run in runs]

    def _is_justified(self) -> bool:
        """Whether it is prose that was stretched to the margin, and so has the same gap after every word."""
        words = self.line.words
        gaps = sorted(word.box.left - before.box.right for before, word in pairwise(words))
        worded = sum(word.text[0].isalpha() and not word.text[0].isupper() for word in words) > 1
        return worded and len(gaps) > 3 and gaps[-1] - gaps[len(gaps) // 4] < _SAME_GAP * self.size

    @cached_property
    def content(self) -> list[LinePiece]:
        """The phrases after the line's number or bullet."""
        return self.phrases[1:] if len(self.phrases) > 1 and self.phrases[0].is_label else self.phrases

    @property
    def page(self) -> int:
        return self.line.words[0].page

    @cached_property
    def bold(self) -> bool:
        return all(word.bold for word in self.line.words if any(map(str.isalpha, word.text))) and any(
            word.bold for word in self.line.words
        )

    @property
    def is_across(self) -> bool:
        return len(self.content) > 1

    @property
    def is_sub_heading(self) -> bool:
        """Whether it is a few words alone that end with a colon, which OCR may read as a semicolon."""
        text = self.line.text
        short = len(self.phrases) == 1 and len(self.line.words) <= _MAX_SUB_HEADING_WORDS
        return short and text[0].isalpha() and not cues.runs_on(text) and text.endswith((":", " ;"))

    @property
    def has_values(self) -> bool:
        # Bold headings may open with figures, as in "Particulars, 1st year, 2nd year".
        opening = self.content[0]
        if self.bold and len(opening.words) == 1 and _FIRST_HEADING.fullmatch(opening.text):
            return False
        return any(phrase.is_value and not cues.is_year(phrase.text) for phrase in self.content[1:])

    @property
    def names_columns(self) -> bool:
        if len(self.phrases) < 2 or self.has_values or not self.opens_cells:
            return False
        named = sum(cues.names_column(p.text) and len(p.words) <= _MAX_VALUE_WORDS for p in self.phrases)
        return named >= (1 if self.bold else max(2, len(self.phrases) / 2))

    @property
    def opens_cells(self) -> bool:
        """Whether it begins as a heading would, and not as the rest of a cell or an item of a list."""
        first = self.phrases[0].text
        runs_on = sum(phrase.text[0].islower() for phrase in self.phrases) > len(self.phrases) / 3
        return not (runs_on or _ITEM.match(first + " ") or first.count(")") > first.count("("))

    def gap_below(self, above: "SpacedLine") -> float:
        """The white space above it, in ems. Negative when the two share some of their height."""
        return (self.line.box.top - above.line.box.bottom) / self.size
