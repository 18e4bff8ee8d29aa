"""Draws pages of ruled tables as words and rules."""

from collections.abc import Sequence

from ingest.blocks import Row
from ingest.page import Box, Line, Page, Word
from ingest.tables.group_headings import join_words
from ingest.tables.rows import take_rows

LETTER, LINE, MARGIN = 5, 12, 5
EDGES = (40, 140, 300, 400, 480)
# In place of a cell's text: merged with the cell to the left, or with the one above.
LEFT, UP = "<", "^"
HEADINGS = ["*Crop", "*Pest", "*Dose (ml)", "*Waiting (days)"]


class Sheet:
    """A text that begins with * is bold; a word that begins with ~ is raised, and with ? unchecked."""

    def __init__(self, number: int = 1, top: float = 120, edges: Sequence[float] = EDGES) -> None:
        self.number, self.y, self.edges = number, top, edges
        self.lines: list[Line] = []
        self.rules: list[Box] = []

    def text(self, text: str) -> "Sheet":
        self.y += LINE
        self.y += self._write(text, self.edges[0], self.y) + LINE
        return self

    def foot(self, text: str) -> "Sheet":
        self._write(text, 200, 800)
        return self

    def group_heading(self, text: str) -> "Sheet":
        return self.row(text, *[LEFT] * (len(self.edges) - 2))

    def row(self, *texts: str) -> "Sheet":
        top = self.y
        own = [(text, x) for text, x in zip(texts, self.edges, strict=False) if text not in (LEFT, UP)]
        self.y += max(self._write(text, x + MARGIN, top + 3) for text, x in own) + 6
        self.rules = [rule for rule in self.rules if not (rule.top == rule.bottom == top)]
        for text, left, right in zip(texts, self.edges, self.edges[1:], strict=False):
            self.rules.append(Box(left, self.y, right, self.y))
            if text != UP:
                self.rules.append(Box(left, top, right, top))
            if text != LEFT:
                self.rules.append(Box(left, top, left, self.y))
        self.rules.append(Box(self.edges[-1], top, self.edges[-1], self.y))
        return self

    def _write(self, text: str, left: float, top: float) -> float:
        lines = text.removeprefix("*").split("\n")
        for n, line in enumerate(lines):
            words, x, y = [], left, top + n * LINE
            for token in line.split():
                word, raised = token.lstrip("~?"), token[0] == "~"
                box = Box(x, y - 2 * raised, x + LETTER * len(word), y + (5 if raised else 10))
                words.append(Word(word, self.number, box, 10, text[0] == "*", raised, token[0] == "?"))
                x = box.right + 3
            if words:
                self.lines.append(Line(tuple(words)))
        return len(lines) * LINE

    def page(self) -> Page:
        to_view = (1 / 595, 0, 0, 1 / 842, 0, 0)
        return Page(self.number, 595, 842, "text", tuple(self.lines), tuple(self.rules), to_view)


def rows_of(*sheets: Sheet) -> list[Row]:
    return take_rows([sheet.page() for sheet in sheets])[1]


def left_on(*sheets: Sheet) -> list[str]:
    pages, _ = take_rows([sheet.page() for sheet in sheets])
    return [line.text for page in pages for line in page.lines]


def values(row: Row) -> list[str]:
    return [join_words(cell.words) for cell in row.cells]


def names(row: Row) -> list[str]:
    return [cell.heading for cell in row.cells]


def group_heading(row: Row) -> str:
    return join_words(row.group_heading)
