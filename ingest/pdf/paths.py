"""Finds the rules and rectangles in a path."""

from collections.abc import Iterator
from itertools import pairwise

from ingest.page import Box
from ingest.pdf.geometry import Matrix, grown

Point = tuple[float, float]

# Word's heaviest usual border is 3 points; anything thicker is shading.
_MAX_RULE_THICKNESS = 3.2
# A hairline is drawn one pixel wide, whatever width it states.
_MIN_RULE_THICKNESS = 0.25
# How far the ends of a level or upright stroke may differ, in points.
_STRAIGHT = 0.75


class Path:
    def __init__(self) -> None:
        self.parts: list[list[Point]] = []
        # The points that a curve arrives at or is pulled by.
        self.curved: set[Point] = set()

    def move(self, matrix: Matrix, x: float, y: float) -> None:
        self.parts.append([])
        self.line(matrix, x, y)

    def line(self, matrix: Matrix, x: float, y: float) -> None:
        a, b, c, d, e, f = matrix
        self.parts[-1].append((a * x + c * y + e, b * x + d * y + f))

    def curve(self, matrix: Matrix, *coordinates: float) -> None:
        for x, y in zip(coordinates[::2], coordinates[1::2], strict=True):
            self.line(matrix, x, y)
            self.curved.add(self.parts[-1][-1])

    def rectangle(self, matrix: Matrix, x: float, y: float, width: float, height: float) -> None:
        a, b, c, d, e, f = matrix
        corners = (x, y), (x + width, y), (x + width, y + height), (x, y + height), (x, y)
        self.parts.append([(a * x + c * y + e, b * x + d * y + f) for x, y in corners])

    def close(self) -> None:
        if self.parts:
            self.parts[-1].append(self.parts[-1][0])

    def box(self) -> Box:
        return _around([point for part in self.parts for point in part])

    def is_rectangle(self) -> bool:
        if len(self.parts) != 1 or self.curved or len(set(self.parts[0])) != 4:
            return False
        return all(_is_straight(*side) for side in pairwise(self.parts[0] + self.parts[0][:1]))

    def stroked_rules(self, width: float) -> Iterator[Box]:
        half = min(max(width, _MIN_RULE_THICKNESS), _MAX_RULE_THICKNESS) / 2
        for part in self.parts:
            for start, end in pairwise(part):
                if start != end and end not in self.curved and _is_straight(start, end):
                    box = _around([start, end])
                    yield grown(box, 0, half) if box.width > box.height else grown(box, half, 0)

    def filled_rules(self) -> Iterator[Box]:
        # Curves mean a logo or lettering drawn as outlines, whose stems are no rules.
        if not self.curved:
            yield from filter(is_rule, (_around(part) for part in self.parts if len(part) > 2))


def is_rule(box: Box) -> bool:
    return min(box.width, box.height) <= _MAX_RULE_THICKNESS < max(box.width, box.height)


def _is_straight(start: Point, end: Point) -> bool:
    if start[0] == end[0] or start[1] == end[1]:
        return True
    across, down = sorted((abs(start[0] - end[0]), abs(start[1] - end[1])))
    return across <= min(_STRAIGHT, down / 10)


def _around(points: list[Point]) -> Box:
    xs, ys = zip(*points, strict=True)
    return Box(min(xs), min(ys), max(xs), max(ys))
