"""Gathers glyphs into words and lines."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from operator import attrgetter

import numpy as np

from ingest.devanagari.keyboards import spelled
from ingest.devanagari.order import in_logical_order
from ingest.devanagari.script import joins_next, joins_previous
from ingest.page import Box, Word
from ingest.pdf.drawing import Glyph
from ingest.pdf.fonts import Font
from ingest.pdf.geometry import transformed, turned

# Lengths are in ems.
_LINE_SHIFT = 0.55
_MARK_SHIFT = 0.9
# A mark lies within this of the glyph that it belongs to.
_MARK_REACH = 1.5
_SPACE = 0.2
# Word draws space glyphs with no advance inside words, so a space needs some gap as well.
_SPACE_WITH_GLYPH = 0.08
_NO_ADVANCE = 0.02
_ASCENT, _DESCENT = 0.8, 0.2
# A superscript is this much smaller than its neighbour, and this far above its baseline.
_RAISED_SIZE, _RAISED_BY = 0.9, 0.15
# A second strike for fake bold or a shadow lies this close to the first. No letter is as narrow.
_RESTRIKE = 0.1
# The height of the strips that upright rules are filed by, in points.
_STRIP = 16


@dataclass(frozen=True, slots=True)
class DrawnWord:
    """A word before its font is trusted."""

    word: Word
    fonts: frozenset[Font]
    # Its glyphs in the fonts that may need checking one by one.
    codes: tuple[tuple[Font, int], ...]


@dataclass(frozen=True, slots=True)
class DrawnLine:
    words: tuple[DrawnWord, ...]
    angle: int

    @property
    def text(self) -> str:
        return " ".join(drawn.word.text for drawn in self.words)

    @property
    def box(self) -> Box:
        return Box.around([drawn.word.box for drawn in self.words])


@dataclass(slots=True)
class _Unit:
    """A glyph with the marks and half forms that must stay beside it."""

    text: str
    left: float
    right: float
    base: Glyph
    attached: tuple[Glyph, ...] = ()
    raised: bool = False


class _Walls:
    """The rules that cross the direction of the text."""

    def __init__(self, rules: list[Box], angle: int) -> None:
        self._strips: dict[int, list[tuple[float, float, float]]] = defaultdict(list)
        for box in (transformed(rule, turned(-angle)) for rule in rules if angle % 90 == 0):
            if box.height > box.width:
                for strip in range(int(box.top // _STRIP), int(box.bottom // _STRIP) + 1):
                    self._strips[strip].append((box.centre[0], box.top, box.bottom))
        for walls in self._strips.values():
            walls.sort()

    def across(self, y: float) -> list[float]:
        return [x for x, top, bottom in self._strips.get(int(y // _STRIP), ()) if top <= y <= bottom]


def lines_of(glyphs: list[Glyph], rules: list[Box], page: int) -> list[DrawnLine]:
    walls = {angle: _Walls(rules, angle) for angle in {glyph.angle for glyph in glyphs}}
    lines = []
    for units in _runs(_struck_once(glyphs)):
        base = units[0].base
        units.sort(key=attrgetter("left"))
        _mark_raised([unit for unit in units if unit.text != " "])
        crossing = walls[base.angle].across(base.y - base.size * (_ASCENT - _DESCENT) / 2)
        candidates = (_drawn(part, page) for part in _words(units, crossing))
        words = tuple(drawn for drawn in candidates if drawn.word.text)
        if words:
            lines.append(DrawnLine(words, base.angle))
    return lines


def _struck_once(glyphs: list[Glyph]) -> list[Glyph]:
    """Drops the second strike of each glyph that is drawn twice for fake bold or a shadow."""
    kept: list[Glyph | None] = list(glyphs)
    seen: dict[tuple[str, int, int], list[int]] = {}
    for index in _crowded(glyphs):
        text, x, y, advance, size = glyphs[index][:5]
        reach = size * _RESTRIKE
        for first in seen.get((text, int(x // size), int(y // size)), ()):
            earlier = glyphs[first]
            if abs(earlier.x - x) <= reach and abs(earlier.y - y) <= reach:
                if advance and (earlier.x, earlier.y) != (x, y):
                    kept[first] = earlier._replace(bold=True)
                kept[index] = None
                break
        else:
            # A glyph is filed in every square em that a second strike could start in.
            for column in {int((x - reach) // size), int((x + reach) // size)}:
                for row in {int((y - reach) // size), int((y + reach) // size)}:
                    seen.setdefault((text, column, row), []).append(index)
    return list(filter(None, kept))


def _crowded(glyphs: list[Glyph]) -> list[int]:
    """The indexes of the glyphs that may have their like close by, which on most pages are very few."""
    if not glyphs:
        return []
    xs, ys = np.array([glyph.x for glyph in glyphs]), np.array([glyph.y for glyph in glyphs])
    letters = np.array([hash(glyph.text) for glyph in glyphs])
    reach = max({glyph.size for glyph in glyphs}) * _RESTRIKE
    order = np.argsort(ys, kind="stable")
    # A new row begins at each gap in height that no second strike could span.
    rows = np.empty(len(glyphs), int)
    rows[order] = np.cumsum(np.diff(ys[order], prepend=-np.inf) > reach)
    order = np.lexsort((xs, letters, rows))
    same = (np.diff(rows[order]) == 0) & (letters[order][1:] == letters[order][:-1])
    close = same & (np.diff(xs[order]) <= reach)
    return list(np.union1d(order[1:][close], order[:-1][close]).tolist())


def _runs(glyphs: list[Glyph]) -> Iterator[list[_Unit]]:
    """Stretches of the stream that keep to one baseline."""
    units: list[_Unit] = []
    # The last unit that is not a space, and the largest glyph of the run.
    last: _Unit | None = None
    main: Glyph | None = None
    for glyph in glyphs:
        if last and glyph.text != " " and _belongs(glyph, last):
            last.text += glyph.text
            last.attached += (glyph,)
            if glyph.advance > glyph.size * _NO_ADVANCE:
                last.right = max(last.right, glyph.x + glyph.advance)
            continue
        unit = _Unit(glyph.text, glyph.x, glyph.x + glyph.advance, glyph)
        if main and last and (_is_off_line(glyph, main) or _returns(glyph, last.base)):
            if glyph.text == " ":
                continue
            yield units
            units, main = [], None
        if glyph.text != " ":
            last = unit
            main = glyph if main is None or glyph.size > main.size else main
        if main:
            units.append(unit)
    if units:
        yield units


def _is_off_line(glyph: Glyph, other: Glyph) -> bool:
    if glyph.angle != other.angle:
        return True
    return glyph.y != other.y and abs(glyph.y - other.y) > _LINE_SHIFT * max(glyph.size, other.size)


def _returns(glyph: Glyph, before: Glyph) -> bool:
    """Whether a glyph starts a cell's next line, though both lines are level with the label beside them."""
    return glyph.x < before.x - before.size and _is_off_line(glyph, before)


def _belongs(glyph: Glyph, unit: _Unit) -> bool:
    size = glyph.size
    if glyph.advance <= size * _NO_ADVANCE or joins_previous(glyph.text):
        reach = _MARK_REACH
    elif joins_next(unit.text):
        reach = _SPACE
    else:
        return False
    near = unit.left - size * _MARK_REACH <= glyph.x <= unit.right + size * reach
    return near and glyph.angle == unit.base.angle and abs(glyph.y - unit.base.y) <= size * _MARK_SHIFT


def _mark_raised(units: list[_Unit]) -> None:
    """Marks the superscripts.

    Each unit is compared with the nearest ordinary text before it, then with that after it.
    """
    if len({unit.base.y for unit in units}) == 1:
        return
    for ordered in units, units[::-1]:
        ordinary = previous = ordered[0]
        for unit in ordered[1:]:
            small, large = unit.base, ordinary.base
            near = max(unit.left - previous.right, previous.left - unit.right) < large.size
            if (
                near
                and small.size <= large.size * _RAISED_SIZE
                and large.y - small.y >= large.size * _RAISED_BY
            ):
                unit.raised = True
            elif not unit.raised:
                ordinary = unit
            previous = unit


def _words(units: list[_Unit], walls: list[float]) -> Iterator[list[_Unit]]:
    word: list[_Unit] = []
    right, cell, spaced = 0.0, 0, False
    for unit in units:
        if unit.text == " ":
            spaced = True
            continue
        here = bisect_left(walls, (unit.left + unit.right) / 2) if walls else 0
        if word:
            gap = (unit.left - right) / min(unit.base.size, word[-1].base.size)
            if (
                gap > (_SPACE_WITH_GLYPH if spaced else _SPACE)
                or here != cell
                or unit.raised != word[-1].raised
                or unit.base.struck != word[-1].base.struck
            ):
                yield word
                word = []
        right = max(right, unit.right) if word else unit.right
        word.append(unit)
        cell, spaced = here, False
    if word:
        yield word


def _drawn(units: list[_Unit], page: int) -> DrawnWord:
    base = max((unit.base for unit in units), key=attrgetter("size"))
    box = Box(units[0].left, base.y - base.size * _ASCENT, units[-1].right, base.y + base.size * _DESCENT)
    glyphs = [glyph for unit in units for glyph in (unit.base, *unit.attached)]
    fonts = frozenset([glyph.font for glyph in glyphs])
    doubtful = [font for font in fonts if font.doubtful]
    in_order = spelled if any(font.keyboard for font in doubtful) else in_logical_order
    word = Word(
        in_order("".join([unit.text for unit in units])),
        page,
        transformed(box, turned(base.angle)) if base.angle else box,
        round(base.size, 2),
        bold=sum([unit.base.bold for unit in units]) * 2 > len(units),
        raised=units[0].raised,
        struck=units[0].base.struck,
        angle=base.angle,
    )
    codes = [(g.font, g.code) for g in glyphs if g.font.doubtful and g.code is not None] if doubtful else []
    return DrawnWord(word, fonts, tuple(codes))
