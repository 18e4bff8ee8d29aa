"""Finds column headings, and tells which of them each cell of a row stands under."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import regex

from index.language.folding import ascii_digits, fold
from ingest.tables import signs
from ingest.tables.strips import GridCell, Strip
from ingest.tables.wraps import Spelling

MAX_TIERS = 5
MAX_HEADING_WORDS = 40
# Headings in plain type, with no telling word, are believed only when they are this short.
PLAIN_HEADING_WORDS = 8
# How far apart two rules may be and still mark the same column's side, in points.
SAME_EDGE = 7.0
# A cell that spans more columns is a remark on the row, not a value under them.
MAX_SPANNED = 3

_COLUMN_NUMBER = regex.compile(r"[(\[]?(\d{1,2}|[a-z]|[ivx]{2,4})[)\].]?(?:\s?[=(].*)?")
_AMOUNT = regex.compile(r"\d,\d\d")


@dataclass(frozen=True, slots=True)
class Columns:
    headings: tuple[str, ...]
    edges: tuple[float, ...]
    unchecked: tuple[str, ...]


def numbers_columns(strip: Strip) -> bool:
    """The row "1, 2, 3" or "A, B, C" that official tables print under their headings."""
    found = [_COLUMN_NUMBER.fullmatch(ascii_digits(cell.text).lower()) for cell in strip.filled]
    marks = [match[1] for match in found if match]
    if len(marks) < max(2, len(found), len(strip.cells) - 1):
        return False
    if not all(map(str.isdigit, marks)):
        return marks[:3] in (["a", "b", "c"], ["i", "ii", "iii"])
    numbers = [int(mark) for mark in marks]
    # Typists skip and repeat numbers, but seldom among the first three.
    opening = numbers[:3]
    counts = numbers[0] <= 2 and opening == list(range(numbers[0], numbers[0] + len(opening)))
    return counts and numbers == sorted(numbers) and numbers[-1] <= 2 * len(numbers)


def could_head(strip: Strip) -> bool:
    texts = [cell.text for cell in strip.filled if not signs.is_nil(cell.text)]
    return (
        len(texts) > 1
        and not any(signs.is_figure(text) or text == ":" for text in texts)
        and all(len(text.split()) <= MAX_HEADING_WORDS for text in texts)
    )


def plainly_heads(strip: Strip) -> bool:
    """Sure enough to be believed in the middle of a table."""
    if not could_head(strip) or any(
        signs.names_product(c.text) or _AMOUNT.search(c.text) for c in strip.filled
    ):
        return False
    cells = [cell for cell in strip.filled if not signs.is_nil(cell.text)]
    named = sum(signs.names_column(cell.text) for cell in cells)
    if all(cell.bold for cell in cells):
        return named >= 2 and 2 * named >= len(cells)
    short = all(len(cell.words) <= PLAIN_HEADING_WORDS for cell in cells)
    return (
        short
        and named >= max(3, 0.75 * len(cells))
        and not any(signs.opens_with_figure(c.text) for c in cells)
    )


def interrupts_doses(strip: Strip) -> bool:
    """Among doses, a row with no figure and several telling words is a heading in any type."""
    named = sum(signs.names_column(cell.text) for cell in strip.filled)
    figures = any(signs.opens_with_figure(cell.text) for cell in strip.filled)
    return could_head(strip) and not figures and named >= max(3, len(strip.filled) / 2)


def heads_table(strip: Strip, below: Sequence[Strip]) -> bool:
    """Whether the first row of a new table holds its headings."""
    if below and numbers_columns(below[0]):
        return len(strip.filled) > 1
    if not below or not could_head(strip) or signs.is_serial(strip.filled[0].text):
        return False
    cells = strip.filled
    if all(cell.bold for cell in cells if any(char.isalnum() for char in cell.text)):
        return True
    named = sum(signs.names_column(cell.text) and len(cell.words) <= PLAIN_HEADING_WORDS for cell in cells)
    if named >= 2 and 2 * named >= len(cells):
        return True
    if any(signs.opens_with_figure(cell.text) and not signs.is_year(cell.text) for cell in cells):
        return False
    blank_corner = not strip.cells[0].lines and bool(below[-1].cells[0].lines)
    return (blank_corner or named > 0 or len(cells) > 2) and _over_figures(strip, below)


def _over_figures(strip: Strip, below: Sequence[Strip]) -> bool:
    rows = [row for row in below if len(row.cells) >= len(strip.cells)][-2:]
    return bool(rows) and any(
        cell.text
        and not signs.opens_with_figure(cell.text)
        and all(signs.opens_with_figure(row.cells[i].text) for row in rows)
        for i, cell in enumerate(strip.cells)
    )


def count_tiers(strips: Sequence[Strip]) -> int:
    """How many of these strips, the first of which is a heading row, make up the headings."""
    count = 1
    for above, strip in pairwise(strips[:MAX_TIERS]):
        if numbers_columns(strip):
            return count + 1
        own = [cell for cell in strip.filled if cell not in above.cells]
        hangs = strip.cells[0] is above.cells[0] or not strip.cells[0].lines
        divides = len(strip.cells) > len(above.cells)
        figures = any(signs.is_figure(cell.text) for cell in own)
        styled = all(cell.bold or signs.names_column(cell.text) or signs.is_unit(cell.text) for cell in own)
        if not (
            (hangs and divides) or (not figures and (hangs or divides) and styled and len(strip.cells) > 1)
        ):
            break
        if (figures and strip.cells[0] is not above.cells[0]) or (
            len(own) == 1 and len(strip.cells) < len(above.cells)
        ):
            break
        count += 1
    return count


def read_columns(tiers: Sequence[Strip], spelling: Spelling) -> Columns:
    tiers = [tier for tier in tiers if not numbers_columns(tier)] or tiers
    finest = max(reversed(tiers), key=lambda tier: len(tier.cells))
    headings = []
    for column in finest.cells:
        middle = (column.left + column.right) / 2
        over = dict.fromkeys(
            cell for tier in tiers for cell in tier.filled if cell.left <= middle <= cell.right
        )
        headings.append(" ".join(word.text for cell in over for word in spelling.words(cell)).rstrip(" :"))
    unchecked = tuple(word.text for tier in tiers for word in tier.words if word.unchecked)
    return Columns(tuple(headings), tuple(finest.edges), unchecked)


def same_headings(one: Columns, other: Columns) -> bool:
    return fold("".join(one.headings)).replace(" ", "") == fold("".join(other.headings)).replace(" ", "")


def aligned(edges: Sequence[float], others: Sequence[float]) -> bool:
    """The same columns, allowing for the wider margin of a facing page."""
    shift = others[0] - edges[0]
    return len(edges) == len(others) and all(
        abs(edge + shift - other) <= SAME_EDGE for edge, other in zip(edges, others, strict=True)
    )


def shares_edges(edges: Sequence[float], others: Sequence[float]) -> bool:
    """Whether one row's columns are the other's, with some of them merged."""
    fewer, more = sorted((edges, others), key=len)
    shift = more[0] - fewer[0]
    found = (bisect_left(more, edge + shift - SAME_EDGE) for edge in fewer)
    return all(
        i < len(more) and more[i] <= edge + shift + SAME_EDGE for i, edge in zip(found, fewer, strict=True)
    )


def headings_by_position(strip: Strip, columns: Columns, edges: Sequence[float]) -> list[str] | None:
    """For a row with merged or divided cells, given the sides of a whole row near it. None if unsure."""
    headings = []
    for cell in strip.cells:
        under = _columns_under(cell, edges)
        if under is None and cell.lines:
            return None
        names = list(dict.fromkeys(columns.headings[i] for i in under or ()))
        headings.append(" / ".join(filter(None, names)) if len(names) <= MAX_SPANNED else "")
    # Two figures under one heading are under headings that were never printed.
    valued = [
        name
        for name, cell in zip(headings, strip.cells, strict=True)
        if name and signs.opens_with_figure(cell.text) and not signs.is_serial(cell.text)
    ]
    if len(set(valued)) < len(valued):
        return None
    # The numbers of an indented item need no heading of their own.
    following = [*headings[1:], ""]
    return [
        "" if name == after and signs.is_serial(cell.text) else name
        for name, after, cell in zip(headings, following, strip.cells, strict=True)
    ]


def _columns_under(cell: GridCell, edges: Sequence[float]) -> list[int] | None:
    under = []
    for i, (left, right) in enumerate(pairwise(edges)):
        shared = min(right, cell.right) - max(left, cell.left)
        narrower = min(right - left, cell.right - cell.left)
        if shared >= 0.75 * narrower:
            under.append(i)
        elif shared > max(SAME_EDGE, 0.3 * narrower):
            return None
    return under or None
