"""What a web page's elements stand for: tables of data, tables built of boxes, and cards."""

from collections.abc import Sequence
from itertools import takewhile

import regex
from selectolax.lexbor import LexborNode

from ingest.tables import cues

_HEADINGS = ("h2", "h3", "h4", "h5", "h6")
_BOXES = frozenset({"div", "li", "span", "p", "ul", "section"})
_NOT_IN_A_CELL = ", ".join(("h1", *_HEADINGS, "table", "ul", "ol", "input", "button"))
_CARD_HEADING = regex.compile(r"(?i)\b(?:card|panel|box)[-_]+(?:header|heading|title)\b")
_MIN_BOX_ROWS, _MAX_BOX_COLUMNS = 3, 12
_MAX_CELL_CHARS = 200
_MAX_FIGURE_CHARS = 30
_MAX_LABEL_CHARS = 60


def children(node: LexborNode, *tags: str) -> list[LexborNode]:
    return [child for child in node.iter() if child.tag in tags]


def table_rows(table: LexborNode) -> list[LexborNode]:
    groups = [group for tag in ("thead", "tbody", "tfoot") for group in children(table, tag)]
    return [row for group in groups for row in children(group, "tr")]


def is_headed(rows: Sequence[LexborNode]) -> bool:
    """Whether a table's first row of several cells is marked as its headings."""
    first = next((row for row in rows if len(children(row, "td", "th")) > 1), None)
    return bool(first and ((first.parent and first.parent.tag == "thead") or not children(first, "td")))


def holds_data(table: LexborNode) -> bool:
    """Whether a table holds data. Older sites lay out whole pages in tables."""
    rows = table_rows(table)
    if any(children(row, "th") for row in rows[:2]):
        return True
    wide = sum(len(children(row, "td")) > 1 for row in rows)
    laid_out = (
        table.css_first("td h1, td h2, td table table") or table.attributes.get("role") == "presentation"
    )
    return wide > 0 and not laid_out and (wide > 2 or len(table.css("table")) <= 1)


def box_rows(node: LexborNode) -> list[LexborNode]:
    """The rows of a table that is built of boxes, as newer sites have. Empty for any other element.

    The element holds the rows, or is the headings of those in the next.
    """
    following = node.next
    while following and not following.is_element_node:
        following = following.next
    width = _width(node)
    if width and following and (rows := _rows_in(following)) and _width(rows[0]) == width:
        return [node, *rows]
    return _rows_in(node)


def row_cells(row: LexborNode) -> list[LexborNode]:
    if row.tag == "tr":
        return children(row, "td", "th")
    return _elements(row) if _width(row) else [row]


def _rows_in(node: LexborNode) -> list[LexborNode]:
    """They have the same number of short cells, but for a last note, and a later column holds figures."""
    rows = _elements(node)
    if len(rows) < _MIN_BOX_ROWS or not (width := _width(rows[0])) or _has_own_text(node):
        return []
    alike = list(takewhile(lambda row: _width(row) == width, rows))
    notes = [row for row in rows[len(alike) :] if len(_text(row)) <= _MAX_CELL_CHARS]
    if len(alike) < _MIN_BOX_ROWS or len(alike) + len(notes[:1]) < len(rows):
        return []
    columns = list(zip(*([_text(cell) for cell in _elements(row)] for row in alike), strict=True))
    return rows if any(2 * sum(map(_is_figure, column)) > len(alike) for column in columns[1:]) else []


def _width(row: LexborNode) -> int:
    cells = _elements(row)
    if row.tag not in _BOXES or not 1 < len(cells) <= _MAX_BOX_COLUMNS or _has_own_text(row):
        return 0
    plain = all(cell.tag in _BOXES for cell in cells) and not row.css(_NOT_IN_A_CELL)[row.tag == "ul" :]
    return len(cells) * (plain and all(0 < len(_text(cell)) <= _MAX_CELL_CHARS for cell in cells))


def is_labelled_figure(node: LexborNode) -> bool:
    """Whether a box is one figure and a few words, which mean nothing apart."""
    parts = [child for child in _elements(node) if child.tag != "br"]
    if node.tag != "div" or len(parts) != 2 or any(part.tag == "div" and any(part.iter()) for part in parts):
        return False
    texts = list(map(_text, parts))
    short = all(0 < len(text) <= _MAX_LABEL_CHARS for text in texts) and not node.css(_NOT_IN_A_CELL)
    return short and any(map(_is_figure, texts))


def card_heading(node: LexborNode) -> LexborNode | None:
    """The box at the top of a card, where it names the card without being marked as a heading."""
    first = next(iter(_elements(node)), None)
    if not (first and first.tag == "div" and _CARD_HEADING.search(first.attributes.get("class") or "")):
        return None
    return first if len(_text(first)) <= _MAX_CELL_CHARS and not first.css(_NOT_IN_A_CELL) else None


def in_reading_order(node: LexborNode) -> list[LexborNode]:
    """An element's children. A figure that is displayed above its heading goes under it."""
    parts = list(node.iter(include_text=True))
    above = list(takewhile(lambda part: part.tag not in _HEADINGS, parts))
    if node.tag == "body" or len(above) == len(parts):
        return parts
    if not _is_figure("".join(map(_text, above))):
        return parts
    return [parts[len(above)], *above, *parts[len(above) + 1 :]]


def _elements(node: LexborNode) -> list[LexborNode]:
    return [child for child in node.iter() if child.is_element_node]


def _is_figure(text: str) -> bool:
    return len(text) <= _MAX_FIGURE_CHARS and cues.opens_with_figure(text)


def _has_own_text(node: LexborNode) -> bool:
    return bool(node.text(deep=False).strip())


def _text(node: LexborNode) -> str:
    return " ".join((node.text() or "").split())
