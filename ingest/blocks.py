"""A document as headings, paragraphs and table rows: what every format is reduced to."""

from dataclasses import dataclass

from index.reading import Part
from ingest.page import Word


@dataclass(frozen=True, slots=True)
class Heading:
    words: tuple[Word, ...]
    # 1 is the outermost.
    level: int


@dataclass(frozen=True, slots=True)
class Paragraph:
    words: tuple[Word, ...]
    part: Part = "body"


@dataclass(frozen=True, slots=True)
class RowCell:
    heading: str
    # A merged cell's words repeat in each row that it spans.
    words: tuple[Word, ...]


@dataclass(frozen=True, slots=True)
class Row:
    cells: tuple[RowCell, ...]
    # Where the row itself starts and ends, whatever pages its merged cells and group heading come from.
    page: int = 1
    last_page: int = 1
    top: float = 0
    # The line across the table that governs this row: in a dose table, the product.
    group_heading: tuple[Word, ...] = ()
    # The table's own title and the units printed above it.
    caption: str = ""
    # Cites the row in a format with no pages.
    place: str = ""
    # Figures in the caption and column headings that OCR is unsure of.
    unchecked: tuple[str, ...] = ()
    # False for table text that could not be read as a row. It is quoted as prose under its group heading.
    sure: bool = True


Block = Heading | Paragraph | Row
