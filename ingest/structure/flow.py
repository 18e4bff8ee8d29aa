"""Reduces pages to what they say: lines and table rows in reading order, with footnotes apart."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from ingest.blocks import Block, Row
from ingest.page import Line, Page, Word
from ingest.structure.footnotes import Footnote, raised_marks, take_footnotes
from ingest.structure.layout import TextLine
from ingest.structure.leaves import leaves_of
from ingest.structure.reading_order import reading_order
from ingest.tables.rows import take_rows
from ingest.tables.unruled.finding import unruled_tables


def without(pages: list[Page], words: Iterable[Word]) -> list[Page]:
    gone = set(map(id, words))
    if not gone:
        return pages

    def kept(page: Page) -> tuple[Line, ...]:
        lines = (Line(tuple(word for word in line.words if id(word) not in gone)) for line in page.lines)
        return tuple(line for line in lines if line.words)

    return [replace(page, lines=kept(page)) for page in pages]


def flow_of(pages: list[Page], size: float) -> tuple[list[TextLine | Row], list[Footnote]]:
    """The lines and rows in reading order, and the footnotes. `size` is that of the document's text."""
    leaves = [leaf for page in pages for leaf in leaves_of(page)]
    prose, rows = take_rows(leaves)
    flow: list[TextLine | Row] = []
    footnotes: list[Footnote] = []
    for whole, page, own in zip(leaves, prose, _by_leaf(rows, leaves), strict=True):
        lines, notes = take_footnotes(page, reading_order(page.lines), raised_marks(whole), size)
        footnotes += notes
        waiting = own[::-1]
        for line in lines:
            while waiting and waiting[-1].top < line.box.top:
                flow.append(waiting.pop())
            flow.append(line)
        flow += reversed(waiting)
    return _with_unruled_tables(flow, pages), footnotes


def _by_leaf(rows: list[Row], leaves: list[Page]) -> list[list[Row]]:
    starts: dict[int, list[tuple[float, int]]] = defaultdict(list)
    for index, leaf in enumerate(leaves):
        starts[leaf.number].append((min((line.words[0].box.left for line in leaf.lines), default=0), index))
    placed: list[list[Row]] = [[] for _ in leaves]
    for row in rows:
        (_, first), *others = starts[row.page]
        x = next((word.box.right for cell in row.cells for word in cell.words), 0)
        placed[max((index for left, index in others if left <= x), default=first)].append(row)
    return placed


def _with_unruled_tables(flow: list[TextLine | Row], pages: list[Page]) -> list[TextLine | Row]:
    lines = [Line(item.words) if isinstance(item, TextLine) else None for item in flow]
    for table in reversed(list(unruled_tables(lines, {page.number: page.rules for page in pages}))):
        flow[table.start : table.end] = map(_in_flow, table.blocks)
    return flow


def _in_flow(block: Block) -> TextLine | Row:
    return block if isinstance(block, Row) else replace(TextLine.of(block.words), whole=True)
