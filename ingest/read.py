"""Reads a file into its facts, the text of its pages and the passages that can be quoted."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from index.reading import Facts, PageText, Passage, Reading
from ingest.blocks import Block, Heading, Paragraph, Row
from ingest.errors import EmptyFileError
from ingest.facts.gather import gather_facts
from ingest.facts.opening import Opening, read_opening
from ingest.formats.kinds import read_content
from ingest.page import Line, Page, Word
from ingest.structure.closings import find_closings
from ingest.structure.contents import contents_lines
from ingest.structure.context import unchecked_in
from ingest.structure.footnotes import Footnote, raised_marks, take_footnotes
from ingest.structure.furniture import page_furniture, stamp_words
from ingest.structure.layout import TextLine, body_size, reading_order
from ingest.structure.outline import outline
from ingest.structure.paragraphs import blocks_of
from ingest.structure.passages import body_passages, footnote_passages, heading_passage
from ingest.structure.wording import text_of
from ingest.tables.rows import take_rows


def read_file(name: str, data: bytes) -> Reading:
    content = read_content(name, data)
    pages = [item for item in content if isinstance(item, Page)]
    if pages:
        return read_pages(name, pages)
    return read_blocks(name, [item for item in content if not isinstance(item, Page)])


def read_pages(name: str, pages: list[Page]) -> Reading:
    texts = tuple(_page_text(page) for page in pages)
    pages = _without(pages, (word for page in pages for word in stamp_words(page)))
    ordered = [reading_order(page.lines) for page in pages]
    size = body_size(line for lines in ordered for line in lines)
    furniture = {id(line): line for line in page_furniture(pages, ordered)}
    ordered = [[line for line in lines if id(line) not in furniture] for lines in ordered]
    first = next((lines for lines in ordered if lines), [])
    opening = read_opening(first, size)
    unquoted = [*furniture.values(), *opening.taken, *contents_lines(ordered)]
    flow, notes = _flow(_without(pages, (word for line in unquoted for word in line.words)), size)
    closings = find_closings(flow)
    closing = set(map(id, closings.lines))
    blocks = blocks_of([item for item in flow if id(item) not in closing])
    facts = replace(
        gather_facts(name, opening, _whole_text([*blocks, *(Paragraph(note.words) for note in notes)])),
        signatory=closings.signatory,
        watermarks=tuple(dict.fromkeys(mark for page in pages for mark in page.watermarks)),
    )
    heading = _heading_lines(opening, first)
    return Reading(
        facts, texts, _passages(heading, blocks, notes, facts, {page.number: page for page in pages})
    )


def read_blocks(name: str, blocks: Sequence[Block]) -> Reading:
    """Reads a format with no pages."""
    blocks = [block for block in blocks if isinstance(block, Row) or block.words]
    flow = [block if isinstance(block, Row) else _as_line(block) for block in blocks]
    lines = [item for item in flow if isinstance(item, TextLine)]
    opening = read_opening(lines, 0)
    closings = find_closings(flow)
    unquoted = set(map(id, [*opening.taken, *closings.lines]))
    kept = [block for block, item in zip(blocks, flow, strict=True) if id(item) not in unquoted]
    facts = replace(gather_facts(name, opening, _whole_text(kept)), signatory=closings.signatory)
    heading = _heading_lines(opening, lines) or [[Word(text) for text in facts.title.split()]] * bool(blocks)
    return Reading(
        facts, (PageText(1, "text", _whole_text(blocks)),), _passages(heading, kept, [], facts, {})
    )


def _as_line(block: Heading | Paragraph) -> TextLine:
    line = TextLine.of(block.words)
    return replace(line, bold=True) if isinstance(block, Heading) else line


def _page_text(page: Page) -> PageText:
    lines = reading_order(page.lines)
    unchecked = unchecked_in(word for line in lines for word in line.words)
    return PageText(page.number, page.method, "\n".join(line.text for line in lines), unchecked)


def _without(pages: list[Page], words: Iterable[Word]) -> list[Page]:
    gone = set(map(id, words))
    kept = (
        [Line(tuple(word for word in line.words if id(word) not in gone)) for line in page.lines]
        for page in pages
    )
    return [
        replace(page, lines=tuple(line for line in lines if line.words))
        for page, lines in zip(pages, kept, strict=True)
    ]


def _flow(pages: list[Page], size: float) -> tuple[list[TextLine | Row], list[Footnote]]:
    """The lines and table rows of a document in reading order, and its footnotes apart."""
    prose, rows = take_rows(pages)
    rows_on: dict[int, list[Row]] = defaultdict(list)
    for row in reversed(rows):
        rows_on[row.page].append(row)
    flow: list[TextLine | Row] = []
    footnotes: list[Footnote] = []
    for whole, page in zip(pages, prose, strict=True):
        lines, notes = take_footnotes(page, reading_order(page.lines), raised_marks(whole), size)
        footnotes += notes
        waiting = rows_on[page.number]
        for line in lines:
            while waiting and waiting[-1].top < line.box.top:
                flow.append(waiting.pop())
            flow.append(line)
        flow += reversed(waiting)
    return flow, footnotes


def _whole_text(blocks: Iterable[Block]) -> str:
    return "\n".join(
        " | ".join(text_of(cell.words) for cell in block.cells)
        if isinstance(block, Row)
        else text_of(block.words)
        for block in blocks
    )


def _heading_lines(opening: Opening, first_page: Sequence[TextLine]) -> list[Sequence[Word]]:
    """What identifies the document, or failing that its first lines. Only the latest update is kept."""
    updates = sorted(
        (pair for pair in opening.identities if pair[1].updated_on), key=lambda pair: str(pair[1].updated_on)
    )
    dated = [line for line, identity in opening.identities if not identity.updated_on]
    chosen = set(
        map(id, [*dated, *(line for line, _ in updates[-1:]), *opening.addressees, *opening.subject])
    )
    wrapped = set(map(id, opening.subject[1:]))
    lines: list[Sequence[Word]] = []
    for line in [line for line in first_page if id(line) in chosen] or first_page[:1]:
        lines.append([*lines.pop(), *line.words] if id(line) in wrapped else line.words)
    return lines


def _passages(
    heading: list[Sequence[Word]],
    blocks: Sequence[Block],
    notes: Sequence[Footnote],
    facts: Facts,
    pages: Mapping[int, Page],
) -> tuple[Passage, ...]:
    if not heading:
        raise EmptyFileError("It holds no text that can be read.")
    entries = outline(blocks, frozenset(note.mark for note in notes if note.mark))
    return (
        heading_passage(heading, pages),
        *body_passages(entries, facts.title, pages),
        *footnote_passages(notes, entries, facts.title, pages),
    )
