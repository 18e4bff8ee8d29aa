"""Reads the level strokes that belong to the text: a line that strikes it out, and a fraction's bar."""

from bisect import bisect_left, bisect_right
from operator import attrgetter

from ingest.page import Box
from ingest.pdf.drawing import Glyph

# In ems above the baseline. An underline is below this band, and Devanagari's headline above it.
_STRIKE_BAND = (0.17, 0.48)
# A stroke that runs on so far past the text, in ems, is a table's rule that the text has overflowed.
_MAX_OVERRUN = 2.0
_MAX_STROKE_POINTS = 2.0
_MAX_SIZE_POINTS = 40
_MAX_BAR_POINTS = 30
_NOT_TEXT = frozenset(" _-–—.")


def with_strokes(glyphs: list[Glyph], rules: list[Box], marked: list[Box]) -> tuple[list[Glyph], list[Box]]:
    """The glyphs with strikes marked and fractions put in line, and the rules that are left.

    `marked` are the areas that a viewer's tool has struck out.
    """
    heights = [glyph.y for glyph in glyphs] if rules else []
    upright = sorted([i for i in range(len(heights)) if not glyphs[i].angle], key=heights.__getitem__)
    baselines = [heights[index] for index in upright]
    changed: dict[int, list[Glyph]] = {}
    left = []
    for rule in rules:
        y = rule.centre[1]
        level = rule.height <= _MAX_STROKE_POINTS < rule.width
        around = upright[bisect_left(baselines, y - 12) : bisect_right(baselines, y + 16)] if level else []
        near = {index: glyph for index in around if (glyph := glyphs[index]).size < _MAX_SIZE_POINTS}
        found = _fraction(rule, near) or _struck(rule, near, rules)
        changed |= found
        left += [] if found else [rule]
    for index, glyph in enumerate(glyphs if marked else ()):
        if any(area.holds(glyph.view_x, glyph.view_y) for area in marked):
            changed[index] = [glyph._replace(struck=True)]
    if not changed:
        return glyphs, left
    return [new for index, glyph in enumerate(glyphs) for new in changed.get(index, [glyph])], left


def _under(rule: Box, glyph: Glyph) -> bool:
    return rule.left <= glyph.x + glyph.advance / 2 <= rule.right


def _struck(rule: Box, near: dict[int, Glyph], rules: list[Box]) -> dict[int, list[Glyph]]:
    low, high = _STRIKE_BAND
    y = rule.centre[1]
    crossed = {i: g for i, g in near.items() if low < (g.y - y) / g.size < high and _under(rule, g)}
    printed = [glyph for glyph in crossed.values() if glyph.text not in _NOT_TEXT]
    if not printed:
        return {}
    start, end = min(g.x for g in printed), max(g.x + g.advance for g in printed)
    overruns = max(start - rule.left, rule.right - end) > _MAX_OVERRUN * printed[0].size
    if overruns and _is_border(rule, printed, rules):
        return {}
    return {index: [glyph._replace(struck=True)] for index, glyph in crossed.items()}


def _is_border(rule: Box, crossed: list[Glyph], rules: list[Box]) -> bool:
    """Whether a long stroke is a table's own, and not one drawn through a whole row between two of them."""
    size, y = crossed[0].size, rule.centre[1]
    parallel = [
        other.centre[1] - y
        for other in rules
        if other.width > other.height and other.left < crossed[0].x < other.right
    ]
    boxed = any(-1.5 * size < d < -0.3 * size for d in parallel) and any(
        0.3 * size < d < 1.5 * size for d in parallel
    )
    covered = sum(glyph.advance for glyph in crossed) / rule.width
    return not boxed and covered < 0.25


def _fraction(rule: Box, near: dict[int, Glyph]) -> dict[int, list[Glyph]]:
    """Figures over and under a bar that is level with the middle of the text beside it."""
    if rule.width > _MAX_BAR_POINTS:
        return {}
    y = rule.centre[1]
    stacked = {i: g for i, g in near.items() if _under(rule, g) and g.text != " "}
    over = {i: g for i, g in stacked.items() if 0 <= (y - g.y) / g.size < 0.6}
    under = {i: g for i, g in stacked.items() if 0.6 < (g.y - y) / g.size < 1.4}
    beside = [
        glyph
        for glyph in near.values()
        if 0.1 < (glyph.y - y) / glyph.size < 0.5
        and rule.left - 1.5 * glyph.size < glyph.x < rule.right + glyph.size
        and not _under(rule, glyph)
    ]
    if not (over and under and beside) or not all(g.text.isalnum() for g in (over | under).values()):
        return {}
    numerator, denominator = (
        "".join(glyph.text for glyph in sorted(part.values(), key=attrgetter("x"))) for part in (over, under)
    )
    first, line = next(iter(over)), beside[0]
    # Set in from the bar's end, so as to stand apart from a whole number before it.
    inset = min(0.25 * line.size, rule.width * 0.8)
    whole = over[first]._replace(
        text=f"{numerator}/{denominator}",
        x=rule.left + inset,
        y=line.y,
        advance=rule.width - inset,
        size=line.size,
    )
    return {index: [] for index in over | under} | {first: [whole]}
