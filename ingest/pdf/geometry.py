"""Affine matrices in PDF's order: (a, b, c, d, e, f) takes (x, y) to (ax + cy + e, bx + dy + f)."""

import math
from functools import cache

from ingest.page import Box

Matrix = tuple[float, float, float, float, float, float]
IDENTITY: Matrix = (1, 0, 0, 1, 0, 0)


def compose(first: Matrix, second: Matrix) -> Matrix:
    """The matrix that applies `first` and then `second`."""
    a, b, c, d, e, f = first
    g, h, i, j, k, m = second
    return a * g + b * i, a * h + b * j, c * g + d * i, c * h + d * j, e * g + f * i + k, e * h + f * j + m


def inverse(matrix: Matrix) -> Matrix:
    a, b, c, d, e, f = matrix
    area = a * d - b * c
    return d / area, -b / area, -c / area, a / area, (c * f - d * e) / area, (b * e - a * f) / area


@cache
def turned(degrees: int) -> Matrix:
    """The matrix of a clockwise turn, on a page whose y runs down."""
    cos, sin = round(math.cos(math.radians(degrees)), 12), round(math.sin(math.radians(degrees)), 12)
    return cos, sin, -sin, cos, 0, 0


def transformed(box: Box, matrix: Matrix) -> Box:
    """The box around a box's corners after the matrix has moved them."""
    if matrix == IDENTITY:
        return box
    a, b, c, d, e, f = matrix
    ax, cy = sorted((a * box.left, a * box.right)), sorted((c * box.top, c * box.bottom))
    bx, dy = sorted((b * box.left, b * box.right)), sorted((d * box.top, d * box.bottom))
    return Box(ax[0] + cy[0] + e, bx[0] + dy[0] + f, ax[1] + cy[1] + e, bx[1] + dy[1] + f)


def overlap(one: Box, other: Box) -> Box:
    """The part that two boxes share. Its width or height is negative when they do not meet."""
    return Box(
        max(one.left, other.left),
        max(one.top, other.top),
        min(one.right, other.right),
        min(one.bottom, other.bottom),
    )


def grown(box: Box, across: float, down: float) -> Box:
    return Box(box.left - across, box.top - down, box.right + across, box.bottom + down)


def pixels(box: Box, scale: float = 1) -> tuple[slice, slice]:
    """The rows and columns of a page image that the box touches."""
    left, top, right, bottom = box
    return (
        slice(max(0, int(top * scale)), max(0, math.ceil(bottom * scale))),
        slice(max(0, int(left * scale)), max(0, math.ceil(right * scale))),
    )
