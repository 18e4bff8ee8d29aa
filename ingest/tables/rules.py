"""Joins a page's strokes into whole rules, and groups the rules that touch into frames."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

from ingest.page import Box, Line, Page

# Strokes this close are one rule: the two halves of a double border, or the pieces of a dashed one.
PRINTED_SLACK = 3.0
# A scanned rule wanders and breaks.
SCANNED_SLACK = 5.0
# Shorter than any cell's side.
MIN_RULE_POINTS = 6.0
# A page with more is a drawing or a map; a full page of small print has about a hundred.
MAX_RULES = 1_500


@dataclass(frozen=True, slots=True)
class Rule:
    """A level or upright line on a page.

    `position` is a level rule's y or an upright rule's x; it runs from `start` to `end` on the other axis.
    """

    position: float
    start: float
    end: float

    def reaches(self, position: float, slack: float) -> bool:
        return self.start - slack <= position <= self.end + slack


@dataclass(frozen=True, slots=True)
class Frame:
    level: list[Rule]
    upright: list[Rule]
    slack: float

    @property
    def box(self) -> Box:
        return Box(
            min(rule.start for rule in self.level),
            min(rule.start for rule in self.upright),
            max(rule.end for rule in self.level),
            max(rule.end for rule in self.upright),
        )


def with_bars_as_rules(page: Page) -> Page:
    """Turns each "|" that is in line with a column's rule into part of that rule.

    OCR reads a faint stretch of a column's rule as "|", which leaves two cells joined.
    """
    if page.method != "ocr":
        return page
    bars = [word for line in page.lines for word in line.words if word.text == "|"]
    found = frames(page) if bars else []
    rules = {bar: rule for bar in bars for frame in found if (rule := _stretch_at(*bar.box.centre, frame))}
    kept = (tuple(word for word in line.words if word not in rules) for line in page.lines)
    return replace(
        page, lines=tuple(Line(words) for words in kept if words), rules=(*page.rules, *rules.values())
    )


def _stretch_at(x: float, y: float, frame: Frame) -> Box | None:
    """The side of a cell through this point, if the point is in line with one of the frame's uprights."""
    column = next((rule.position for rule in frame.upright if abs(rule.position - x) <= frame.slack), None)
    heights = [rule.position for rule in frame.level if rule.reaches(x, frame.slack)]
    below = bisect_right(heights, y)
    if column is None or not 0 < below < len(heights):
        return None
    return Box(column, heights[below - 1], column, heights[below])


def frames(page: Page) -> list[Frame]:
    """The groups of rules that touch each other. A page with too many rules has none."""
    slack = SCANNED_SLACK if page.method == "ocr" else PRINTED_SLACK
    level = _joined((Rule(b.centre[1], b.left, b.right) for b in page.rules if b.width > b.height), slack)
    upright = _joined((Rule(b.centre[0], b.top, b.bottom) for b in page.rules if b.width < b.height), slack)
    if len(level) + len(upright) > MAX_RULES:
        return []
    return _touching(level, upright, slack)


def _joined(strokes: Iterable[Rule], slack: float) -> list[Rule]:
    rules: list[Rule] = []
    # Indexes of the latest rule in each lane of the page, so that a stroke meets only its neighbours.
    latest: dict[int, int] = {}
    for stroke in sorted(strokes, key=lambda stroke: stroke.start):
        lane = round(stroke.position)
        near = {latest[n] for n in range(lane - int(slack), lane + int(slack) + 1) if n in latest}
        met = [
            i
            for i in near
            if abs(rules[i].position - stroke.position) <= slack and rules[i].reaches(stroke.start, slack)
        ]
        if met:
            index = max(met, key=lambda i: rules[i].end)
            rule = rules[index]
            rules[index] = Rule(rule.position, rule.start, max(rule.end, stroke.end))
        else:
            latest[lane] = len(rules)
            rules.append(stroke)
    return sorted(
        (rule for rule in rules if rule.end - rule.start >= MIN_RULE_POINTS), key=lambda rule: rule.position
    )


def _touching(level: list[Rule], upright: list[Rule], slack: float) -> list[Frame]:
    xs = [rule.position for rule in upright]
    links: dict[int, list[int]] = defaultdict(list)
    for i, rule in enumerate(level):
        within = range(bisect_left(xs, rule.start - slack), bisect_right(xs, rule.end + slack))
        met = [j for j in within if upright[j].reaches(rule.position, slack)]
        # An underline may touch one side of its cell; a rule that ends at a lone upright is not one.
        if len(met) > 1 or (met and _crosses(rule, upright[met[0]], slack)):
            for j in met:
                links[~i].append(j)
                links[j].append(~i)
    found = []
    while links:
        group, waiting = set(), [next(iter(links))]
        while waiting:
            node = waiting.pop()
            group.add(node)
            waiting += links.pop(node, [])
        nodes = sorted(group)
        found.append(
            Frame([level[~n] for n in reversed(nodes) if n < 0], [upright[n] for n in nodes if n >= 0], slack)
        )
    return found


def _crosses(level: Rule, upright: Rule, slack: float) -> bool:
    return level.start + 2 * slack < upright.position < level.end - 2 * slack
