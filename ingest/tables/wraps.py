"""Reads a cell's lines as words: mends what a narrow column broke, and keeps apart what was stacked."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

import regex

from index.language.word_lists import word_list
from ingest.page import NOWHERE, Box, Line, Word
from ingest.tables import cues
from ingest.tables.grid_rows import GridCell

# A word processor's usual margins, left and right of a cell together, in points.
CELL_MARGINS = 11.0
# Lines whose tops are further apart, in line heights, have a blank line between them.
BLANK_LINE = 1.7
# An indented paragraph wraps with room to spare in its cell: up to this many characters.
INDENTED_SPARE = 5
# A number of this many characters that fills its cell has wrapped, whatever else the row lists.
LONG_NUMBER = 6

_NUMBER_END = regex.compile(r"[\d.,+–-]*\d[.,]?")
_BROKEN_AT_HYPHEN = regex.compile(r"\d[-–—] \d|\p{L}- \p{Ll}")
_LIST_ITEM = regex.compile(r"\(?\d{1,2}(?:\)|\.(?= ?\p{L}{3}))")
_REFERENCE = regex.compile(r"\(?[A-Z]{2}[^./]*[./][^./]*[./]")
_REFERENCE_REST = regex.compile(r"(?!\d\d?[./-]\d\d?[./-]\d{4}$).*[\d./]")
_GROUPED = regex.compile(r"\d{1,3}(?:,\d{2,3})*,\d{3}(?:\.\d\d)?")
# "2,00,00" over "0": the last group of an amount has three figures.
_AMOUNT_IN_HALVES = regex.compile(r"\d,\d\d,(?:\d \d\d|\d\d \d)(?![\d,])")
_NUMBER_REST = regex.compile(r"[.,]?\d{1,3}%?")
_VALUE = regex.compile(
    r"[<>]?\.?\d[\d.,\s%+–—-]*(?:to [\d.]+)?\s?(?:\p{L}{1,5}\.?(?:\s?/\s?\p{L}{1,5}\.?)?)?"
)
_LENGTH_UNIT = regex.compile(r"(?:^|[^\p{L}])(?:[ck]?m|mtr?|ft)\.?$", regex.IGNORECASE)
_POWER_OF_TEN = regex.compile(r"[x×X*] ?10$|^10$")
_SHORT_WORDS = {"g", "gm", "kg", "l", "lt", "ml", "ha", "sp", "m"}
_POWERS = {"2": "²", "3": "³"}


class Spelling:
    """The words of one document, by which a word broken with no hyphen is known."""

    def __init__(self, words: Iterable[Word] = ()) -> None:
        self._known = {_bare(word.text) for word in words} | word_list("column-headings")

    def words(self, cell: GridCell) -> tuple[Word, ...]:
        """A cell's words, with broken ones joined and stacked values parted by semicolons."""
        words: list[Word] = []
        stacked = {id(value[0]) for value in stacked_values(cell)[1:]}
        for above, line in zip([None, *cell.lines], cell.lines, strict=False):
            rest = list(line.words)
            if above and id(line) in stacked:
                words[-3:] = settle_marks(words[-3:])
                words[-1] = replace(words[-1], text=words[-1].text + ";")
            elif above and (
                self._broken(above, line, cell) or _reference_broken(words[-1], above, line, cell)
            ):
                words[-1] = _fused(words[-1], rest.pop(0))
            words += rest
        return settle_marks(words)

    def _broken(self, above: Line, line: Line, cell: GridCell) -> bool:
        head, tail = above.words[0], line.words[0]
        if _BROKEN_AT_HYPHEN.search(f"{above.words[-1].text[-2:]} {tail.text[0]}") and not tail.raised:
            return True
        if len(above.words) > 1 or head.box == NOWHERE or blank_between(above, line):
            return False
        if _AMOUNT_IN_HALVES.search(f"{head.text} {tail.text}"):
            return True
        if not (head.text[-1].isalpha() and tail.text[0].islower()):
            return False
        if not _fills(head, cell, spare=INDENTED_SPARE if len(tail.text) == 1 else 2):
            return False
        if _bare(head.text + tail.text) in self._known:
            return True
        rest = _bare(tail.text)
        is_word = rest in word_list("common-en") or rest in _SHORT_WORDS
        return (
            len(rest) <= 2
            and rest.isalpha()
            and not is_word
            and len(head.text) > 5
            and (len(rest) == 1 or _fills(head, cell))
        )


def _reference_broken(so_far: Word, above: Line, line: Line, cell: GridCell) -> bool:
    """Whether a circular's number runs on into this line.

    It has no space to wrap at, so it breaks wherever the column ends.
    """
    head = above.words[0]
    filled = len(above.words) == 1 and head.box != NOWHERE and (_fills(head, cell) or head.text[-1] == "/")
    return bool(filled and _REFERENCE.match(so_far.text) and _REFERENCE_REST.match(line.words[0].text))


def settle_marks(words: Iterable[Word]) -> tuple[Word, ...]:
    """Writes each raised word as a power, an ordinal's ending, or a footnote mark in brackets."""
    settled: list[Word] = []
    for word in words:
        before = " ".join(word.text for word in settled[-2:])
        if not word.raised:
            settled.append(word)
        elif word.text in _POWERS and _LENGTH_UNIT.search(before):
            settled[-1] = _fused(settled[-1], replace(word, text=_POWERS[word.text]))
        elif word.text.lstrip("-−–").isdigit() and _POWER_OF_TEN.search(before):
            settled[-1] = _fused(settled[-1], replace(word, text="^" + word.text))
        elif word.text.lower() in {"st", "nd", "rd", "th"} and before[-1:].isdigit():
            settled[-1] = _fused(settled[-1], word)
        else:
            settled.append(replace(word, text=f"[{word.text}]") if word.text[0].isdigit() else word)
    return tuple(settled)


def stacked_values(cell: GridCell) -> list[list[Line]]:
    """The lines of each value in a cell that holds values and nothing else; otherwise empty."""
    values: list[list[Line]] = []
    for line in cell.lines:
        text = _plain(line)
        opens = (cues.opens_with_figure(text) and not _LIST_ITEM.match(text)) or cues.is_nil(text)
        so_far = " ".join(map(_plain, values[-1][-3:])) if values else ""
        if not values and not opens:
            return []
        if values and not (opens and text[0] != "(" and _is_value(so_far, values[-1][-1], line)):
            values[-1].append(line)
        else:
            values.append([line])
    return values


def _is_value(text: str, last: Line, following: Line) -> bool:
    if cues.is_unfinished(text):
        return False
    return cues.is_nil(text) or _VALUE.fullmatch(text[:60]) is not None or blank_between(last, following)


def mend_numbers(cells: tuple[GridCell, ...]) -> tuple[GridCell, ...]:
    """The cells of a row, with each number that wrapped made whole."""
    stacks = [cell for cell in cells if len(stacked_values(cell)) > 1]
    alone = not any(lists_several(cell) for cell in cells if cell not in stacks and not stacked_values(cell))
    return tuple(_mended(cell, alone, len(stacks) == 1) if cell in stacks else cell for cell in cells)


def _mended(cell: GridCell, alone: bool, only_stack: bool) -> GridCell:
    """Joins the halves of a number that wrapped in the cell.

    `alone` says that the row names no second thing that a second value could belong to.
    """
    lines = [cell.lines[0]]
    for line in cell.lines[1:]:
        head, tail = lines[-1].words[-1], line.words[0]
        could = (
            head.box != NOWHERE
            and len(lines[-1].words) == 1
            and _NUMBER_END.fullmatch(head.text)
            and _NUMBER_REST.fullmatch(tail.text)
            and not (head.raised or tail.raised or blank_between(lines[-1], line))
        )
        stub = len(tail.text.rstrip("%")) == 1 and len(cell.lines) == 2
        unrivalled = (alone and (only_stack or stub)) or (only_stack and len(head.text) >= LONG_NUMBER)
        tight = unrivalled and _fills(head, cell) and len(tail.text) < len(head.text)
        narrow = (
            stub
            and only_stack
            and (
                head.text == "0"
                or (alone and len(head.text) > 1 and _fills(head, cell, spare=INDENTED_SPARE))
            )
        )
        # "1,15,0" over "00" can only be one amount.
        grouped = not _GROUPED.fullmatch(head.text) and _GROUPED.fullmatch(head.text + tail.text)
        if could and (tight or narrow or grouped):
            lines[-1] = Line((_fused(head, tail), *line.words[1:]))
        else:
            lines.append(line)
    return GridCell(cell.left, cell.right, lines)


def lists_several(cell: GridCell) -> bool:
    return any(not continues(above, below) for above, below in pairwise(cell.lines))


def continues(above: Line, below: Line) -> bool:
    if blank_between(above, below):
        return False
    return cues.is_unfinished(above.text) or cues.runs_on(below.text) or below.text[0] == "("


def blank_between(above: Line, below: Line) -> bool:
    one, other = above.box, below.box
    same_page = above.words[0].page == below.words[0].page
    return same_page and other.bottom - one.bottom > BLANK_LINE * max(line_height(above), line_height(below))


def line_height(line: Line) -> float:
    return max(word.size or word.box.height for word in line.words)


def _fills(word: Word, cell: GridCell, spare: float = 1) -> bool:
    """Whether `spare` more characters would overflow the cell."""
    return word.box.width * (1 + spare / len(word.text)) > cell.right - cell.left - CELL_MARGINS


def _fused(head: Word, tail: Word) -> Word:
    box = Box.around([head.box, tail.box]) if head.page == tail.page else head.box
    return replace(head, text=head.text + tail.text, box=box, unchecked=head.unchecked or tail.unchecked)


def _plain(line: Line) -> str:
    return " ".join(word.text for word in line.words if not word.raised)


def _bare(text: str) -> str:
    return text.strip(".,;:()").casefold()
