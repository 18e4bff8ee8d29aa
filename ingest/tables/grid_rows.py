"""A table as rows of cells, before anything is known of what they mean. Every format is brought to this."""

from dataclasses import dataclass, field

from ingest.page import Line, Word


@dataclass(eq=False, slots=True)
class GridCell:
    """A cell, compared by identity: a merged cell is the same object in each grid row that it spans."""

    left: float
    right: float
    lines: list[Line] = field(default_factory=list)
    # No rule closes it above, as when it runs on from the page before.
    open_above: bool = False

    @property
    def words(self) -> list[Word]:
        return [word for line in self.lines for word in line.words]

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words if not word.raised)

    @property
    def bold(self) -> bool:
        words = [word for word in self.words if any(char.isalnum() for char in word.text)]
        return 2 * sum(word.bold for word in words) > len(words)


@dataclass(frozen=True, slots=True)
class GridRow:
    """The cells met on one way across a table, left to right."""

    cells: tuple[GridCell, ...]
    page: int = 1
    last_page: int = 1
    top: float = 0
    place: str = ""
    # On a scan, room for a group heading just above it holds no words. OCR may have missed a product's name.
    after_gap: bool = False
    # The cells of this heading row where later pages print it again.
    repeats: list[GridCell] = field(default_factory=list)

    @property
    def filled(self) -> list[GridCell]:
        return [cell for cell in self.cells if cell.lines]

    @property
    def words(self) -> list[Word]:
        return [word for cell in self.cells for word in cell.words]

    @property
    def text(self) -> str:
        return " ".join(cell.text for cell in self.filled)

    @property
    def edges(self) -> list[float]:
        return [self.cells[0].left, *(cell.right for cell in self.cells)]


@dataclass(frozen=True, slots=True)
class GridTable:
    grid_rows: list[GridRow]
    # The lines printed between the table before and this one, less running heads.
    lead: tuple[Line, ...] = ()
    # Known to open with its column headings, as a spreadsheet does, whatever their type.
    headed: bool = False
