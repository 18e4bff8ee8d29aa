"""Reads a file into its facts, the text of its pages and the passages that can be quoted."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain

from index.reading import Facts, PageText, Passage, Reading
from ingest.blocks import Block, Heading, Paragraph, Row
from ingest.errors import EmptyFileError
from ingest.facts.gather import gather_facts, heading_lines
from ingest.facts.labels import split_at_labels
from ingest.facts.opening import read_opening
from ingest.formats.parsers import read_content
from ingest.page import Page, Word
from ingest.structure.closings import find_closings
from ingest.structure.contents import contents_lines
from ingest.structure.flow import flow_of, without
from ingest.structure.footnotes import Footnote
from ingest.structure.furniture import page_furniture
from ingest.structure.layout import TextLine, body_size, reading_order
from ingest.structure.outline import outline
from ingest.structure.paragraphs import blocks_of
from ingest.structure.passages import body_passages, footnote_passages, heading_passage
from ingest.structure.raised import with_raised_marks
from ingest.structure.stamps import stamp_words
from ingest.structure.wording import text_of, unchecked_in


def read_file(name: str, data: bytes) -> Reading:
    """Reads a file of any supported format, or raises a ReadError."""
    content = read_content(name, data)
    pages = [item for item in content if isinstance(item, Page)]
    if pages:
        return reading_from_pages(name, pages)
    return reading_from_blocks(name, [item for item in content if not isinstance(item, Page)])


def reading_from_pages(name: str, pages: list[Page]) -> Reading:
    pages = list(map(with_raised_marks, pages))
    ordered = [reading_order(page.lines) for page in pages]
    texts = tuple(map(_page_text, pages, ordered))
    if stamps := [word for page in pages for word in stamp_words(page)]:
        pages = without(pages, stamps)
        ordered = [reading_order(page.lines) for page in pages]
    size = body_size(chain.from_iterable(ordered))
    furniture = {id(line): line for line in page_furniture(pages, ordered)}
    ordered = [[line for line in lines if id(line) not in furniture] for lines in ordered]
    first = next(filter(None, ordered), [])
    opening = read_opening(first, size, more_pages=len(pages) > 2)
    unquoted = [*furniture.values(), *opening.taken, *contents_lines(ordered)]
    flow, notes = flow_of(without(pages, (word for line in unquoted for word in line.words)), size)
    closings = find_closings(flow)
    parts = [blocks_of([flow[index] for index in part]) for part in closings.parts]
    text = _whole_text(chain(*parts, (Paragraph(note.words) for note in notes)))
    watermarks = tuple(dict.fromkeys(mark for page in pages for mark in page.watermarks))
    facts = replace(gather_facts(name, opening, text), signatory=closings.signatory, watermarks=watermarks)
    numbered = {page.number: page for page in pages}
    return Reading(facts, texts, _passages(heading_lines(opening, first), parts, notes, facts, numbered))


def reading_from_blocks(name: str, blocks: Sequence[Block]) -> Reading:
    """Reads a format with no pages."""
    blocks = [block for block in split_at_labels(blocks) if isinstance(block, Row) or block.words]
    flow = [block if isinstance(block, Row) else _as_line(block) for block in blocks]
    lines = [item for item in flow if isinstance(item, TextLine)]
    opening = read_opening(lines, size=0)
    taken = set(map(id, opening.taken))
    closings = find_closings(flow)
    parts = [[blocks[index] for index in part if id(flow[index]) not in taken] for part in closings.parts]
    facts = replace(gather_facts(name, opening, _whole_text(chain(*parts))), signatory=closings.signatory)
    heading = heading_lines(opening, lines)
    if blocks and not heading:
        heading = [[Word(text) for text in facts.title.split()]]
    return Reading(
        facts, (PageText(1, "text", _whole_text(blocks)),), _passages(heading, parts, [], facts, {})
    )


def _as_line(block: Heading | Paragraph) -> TextLine:
    line = TextLine.of(block.words)
    return replace(line, bold=True) if isinstance(block, Heading) else line


def _page_text(page: Page, lines: list[TextLine]) -> PageText:
    unchecked = unchecked_in(word for line in lines for word in line.words)
    return PageText(page.number, page.method, "\n".join(line.text for line in lines), unchecked)


def _whole_text(blocks: Iterable[Block]) -> str:
    return "\n".join(
        " | ".join(text_of(cell.words) for cell in block.cells)
        if isinstance(block, Row)
        else text_of(block.words)
        for block in blocks
    )


def _passages(
    heading: Sequence[Sequence[Word]],
    parts: Sequence[Sequence[Block]],
    notes: Sequence[Footnote],
    facts: Facts,
    pages: Mapping[int, Page],
) -> tuple[Passage, ...]:
    if not heading:
        raise EmptyFileError("It holds no text that can be read.")
    marks = frozenset(note.mark for note in notes if note.mark)
    outlines = [outline(blocks, marks) for blocks in parts]
    return (
        heading_passage(heading, pages),
        *(passage for entries in outlines for passage in body_passages(entries, facts.title, pages)),
        *footnote_passages(notes, list(chain(*outlines)), pages),
    )
