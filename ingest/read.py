"""Reads a file into its facts, the text of its pages and the passages that can be quoted."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, takewhile

from index.reading import Facts, PageText, Passage, Reading
from ingest import report
from ingest.blocks import Block, FileContent, Heading, Paragraph, Row
from ingest.errors import EmptyFileError
from ingest.facts.gather import gather_facts, heading_lines
from ingest.facts.labels import MAX_OPENING_BLOCKS, split_at_labels
from ingest.facts.margins import with_margins
from ingest.facts.naming import choose_title
from ingest.facts.opening import Opening, read_opening
from ingest.facts.roles import gives_amount, is_letterhead, is_prose
from ingest.formats.parsers import read_content
from ingest.ocr.figures import has_digit
from ingest.page import Page, Word
from ingest.struck import struck_warnings
from ingest.structure.closings import Closings, find_closings
from ingest.structure.contents import contents_lines
from ingest.structure.flow import flow_of, without
from ingest.structure.footnotes import Footnote
from ingest.structure.furniture import letter_paper, page_furniture, running_lines
from ingest.structure.layout import TextLine, body_size
from ingest.structure.outline import outline
from ingest.structure.paragraphs import blocks_of
from ingest.structure.passages import body_passages, footnote_passages, heading_passage
from ingest.structure.raised import with_raised_marks
from ingest.structure.reading_order import reading_order
from ingest.structure.stamps import stamp_words
from ingest.structure.wording import text_of, unchecked_in
from ingest.tables.rows import words_in_data


def read_file(name: str, data: bytes) -> Reading:
    """Reads a file of any supported format, or raises a ReadError."""
    content = read_content(name, data)
    return reading_from_pages(name, content) if content.pages else reading_from_blocks(name, content)


def reading_from_pages(name: str, content: FileContent) -> Reading:
    pages = list(map(with_raised_marks, content.pages))
    struck = [word for page in pages for word in _words(page) if word.struck]
    ordered = [reading_order(page.lines) for page in without(pages, struck)]
    texts = tuple(map(_page_text, pages, ordered))
    if stamps := [word for page in pages for word in stamp_words(page)]:
        pages = without(pages, stamps)
        ordered = [reading_order(page.lines) for page in without(pages, struck)]
    size = body_size(chain.from_iterable(ordered))
    running = list(running_lines(pages, ordered))
    paper = letter_paper(pages, ordered, filter(is_letterhead, ordered[0][:2]))
    furniture = {id(line): line for line in (*running, *paper, *page_furniture(pages, ordered))}
    ordered = [[line for line in lines if id(line) not in furniture] for lines in ordered]
    first = next(filter(None, ordered), [])
    margins = [line for line in running if first and line.page == first[0].page]
    head, opening = _opening(first, pages, size)
    opening = with_margins(opening, margins)
    contents = list(contents_lines(ordered))
    unquoted = [*furniture.values(), *opening.taken, *contents]
    flow, notes = flow_of(without(pages, (word for line in unquoted for word in line.words)), size)
    notes[:0] = [*_margin_notes(running), *(Footnote("", note) for page in pages for note in page.notes)]
    closings = find_closings(flow)
    parts = [blocks_of([flow[index] for index in part]) for part in closings.parts]
    text = _whole_text(chain(*parts, (Paragraph(note.words) for note in notes)))
    scanned = pages[0].method == "ocr"
    title, sure = choose_title(name, opening, content.title, head, margins, text, scanned=scanned)
    facts = gather_facts(name, title, opening, text)
    passages = _passages(heading_lines(opening, first), parts, notes, facts, {p.number: p for p in pages})

    listed = set(map(id, contents))
    lines = [line for line in chain.from_iterable(ordered) if id(line) not in listed]
    warnings = chain(
        content.warnings,
        *map(report.page_warnings, pages),
        *(struck_warnings(_words(page), (page.number,)) for page in pages),
        report.lost_lines(lines, [*opening.taken, *_signing_off(flow, closings)], passages, paged=True),
        report.unreadable_lines(lines, opening, paged=True),
        report.passage_warnings(passages, paged=True),
        report.mingled_lines(flow[index] for part in closings.parts for index in part),
        report.fact_warnings(facts, sure_of_title=sure),
    )
    watermarks = tuple(dict.fromkeys(mark for page in pages for mark in page.watermarks))
    facts = replace(
        facts, signatory=closings.signatory, watermarks=watermarks, warnings=report.with_one_of_each(warnings)
    )
    return Reading(facts, texts, passages)


def reading_from_blocks(name: str, content: FileContent) -> Reading:
    """Reads a format with no pages."""
    blocks = [block for block in split_at_labels(content.blocks) if isinstance(block, Row) or block.words]
    flow = [block if isinstance(block, Row) else _as_line(block) for block in blocks]
    lines = [item for item in flow if isinstance(item, TextLine)]
    top = list(_lines_above_tables(flow))
    margins = [TextLine.of(words) for words in content.margins]
    opening = with_margins(read_opening(top, size=0), margins)
    taken = set(map(id, opening.taken))
    closings = find_closings(flow)
    parts = [[blocks[index] for index in part if id(flow[index]) not in taken] for part in closings.parts]
    parts.append([Paragraph(note.words, "footnote") for note in _margin_notes(margins)])
    text = _whole_text(chain(*parts))
    title, sure = choose_title(name, opening, content.title, top, margins, text)
    facts = gather_facts(name, title, opening, text)
    heading = heading_lines(opening, top) or [[Word(text) for text in title.split()]]
    passages = _passages(heading, parts, [], facts, {})

    warnings = chain(
        content.warnings,
        report.lost_lines(lines, [*opening.taken, *_signing_off(flow, closings)], passages, paged=False),
        report.unreadable_lines(lines, opening, paged=False),
        report.passage_warnings(passages, paged=False),
        report.fact_warnings(facts, sure_of_title=sure),
    )
    facts = replace(
        facts,
        signatory=closings.signatory,
        watermarks=tuple(content.watermarks),
        warnings=report.with_one_of_each(warnings),
    )
    unchecked = tuple(dict.fromkeys(figure for passage in passages for figure in passage.unchecked))
    printed = _whole_text([*(Paragraph(line.words) for line in margins), *blocks])
    return Reading(facts, (PageText(1, "ocr" if unchecked else "text", printed, unchecked),), passages)


def _opening(first: list[TextLine], pages: Sequence[Page], size: float) -> tuple[list[TextLine], Opening]:
    """The lines where a title may be, and the opening. A table's bold headings must not be taken for one."""
    opening = read_opening(first, size, more_pages=len(pages) > 2)
    if opening.sure or not opening.subject:
        return first, opening
    in_table = {id(word) for page in pages if page.number == first[0].page for word in words_in_data(page)}
    if not any(id(line.words[0]) in in_table for line in chain(*opening.subject)):
        return first, opening
    above = list(takewhile(lambda line: id(line.words[0]) not in in_table, first))
    return above, read_opening(above, size, more_pages=len(pages) > 2)


def _words(page: Page) -> list[Word]:
    return [word for line in page.lines for word in line.words]


def _lines_above_tables(flow: Sequence[TextLine | Row]) -> Iterator[TextLine]:
    """Where an opening may be. A letterhead may be laid out in a table too, but a short one with no data."""
    if flow and isinstance(flow[0], Row) and flow[0].group_heading:
        yield TextLine.of(flow[0].group_heading)
    for index, item in enumerate(flow):
        if isinstance(item, TextLine):
            yield item
        elif index >= MAX_OPENING_BLOCKS or any(
            c.heading and has_digit(text_of(c.words)) for c in item.cells
        ):
            return


def _as_line(block: Heading | Paragraph) -> TextLine:
    line = TextLine.of(block.words)
    return replace(line, bold=True) if isinstance(block, Heading) else line


def _margin_notes(margins: Iterable[TextLine]) -> list[Footnote]:
    """A rule that is printed at the head or foot of every page, such as "Charges are without GST", once."""
    stated = [line for line in margins if is_prose(line) or gives_amount(line.text)]
    once = {"".join(filter(str.isalpha, line.text)): line for line in reversed(stated)}
    return [Footnote("", line.words) for line in reversed(once.values())]


def _signing_off(flow: Sequence[TextLine | Row], closings: Closings) -> list[TextLine]:
    kept = set(chain(*closings.parts))
    return [item for index, item in enumerate(flow) if index not in kept and isinstance(item, TextLine)]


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
