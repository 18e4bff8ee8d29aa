"""Joins the pieces of a table across page breaks."""

from collections import defaultdict
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import takewhile

import regex

from index.language.folding import fold
from ingest.page import Line, Page
from ingest.struck import standing_lines
from ingest.tables import cues
from ingest.tables.grid import TablePiece, lines_of, pieces
from ingest.tables.grid_rows import GridCell, GridRow, GridTable
from ingest.tables.headings import MAX_TIERS, aligned, could_head, numbers_columns, plainly_heads

# The share of a page's height, at its top and at its foot, where running heads stand.
TOP_MARGIN = 0.13
FOOT_MARGIN = 0.18
# Headings printed again are recognised through OCR's slips.
MIN_SIMILARITY = 0.85

_PAGE_NUMBER = regex.compile(r"\W*(?:page|पृष्ठ|पान)?\W*\d{1,4}\W*(?:(?:of|पैकि)\W*\d{1,4}\W*)?|\W*")
_CONTINUED = regex.compile(r"\W*(?:contd|continued|cont)\W*\d*\W*")


def tables(pages: list[Page]) -> list[GridTable]:
    """The document's ruled tables, each joined across its pages."""
    found: list[GridTable] = []
    cut = [(page, pieces(page)) for page in pages]
    if not any(parts for _, parts in cut):
        return []
    loose = [_loose_lines(page, parts) for page, parts in cut]
    running = _running_heads(pages, loose)
    lead: list[Line] = []
    for (page, parts), outside in zip(cut, loose, strict=True):
        lines = [line for line in outside if not _is_furniture(line, page, running)]
        for piece in parts:
            above = sum(line.box.centre[1] < piece.box.top for line in lines)
            lead, lines = lead + lines[:above], lines[above:]
            if found and not lead and found[-1].grid_rows[-1].last_page == page.number - 1:
                _run_on(found[-1].grid_rows, piece.grid_rows)
            else:
                first = piece.grid_rows[0]
                gap = first.after_gap or (page.method == "ocr" and not lead)
                found.append(GridTable([replace(first, after_gap=gap), *piece.grid_rows[1:]], tuple(lead)))
            lead = []
        lead += _above_footnotes(lines) if parts else lines
    return [replace(table, grid_rows=_without_stray_rules(table.grid_rows)) for table in found]


def _above_footnotes(lines: list[Line]) -> list[Line]:
    """The lines before the first footnote. Footnotes under a table do not end it."""
    return list(takewhile(lambda line: not line.words[0].raised, lines))


def _loose_lines(page: Page, parts: list[TablePiece]) -> list[Line]:
    held = {id(word) for piece in parts for grid_row in piece.grid_rows for word in grid_row.words}
    loose = [word for line in page.lines for word in line.words if id(word) not in held]
    lines = lines_of([word for word in loose if not word.angle])
    return [standing_lines([line])[0] for line in lines]


def _in_margin(line: Line, page: Page) -> bool:
    return not TOP_MARGIN < line.box.centre[1] / page.height < 1 - FOOT_MARGIN


def _key(line: Line) -> str:
    return regex.sub(r"[\d\s]+", "", fold(line.text))


def _running_heads(pages: list[Page], loose: list[list[Line]]) -> set[str]:
    seen: dict[str, set[int]] = defaultdict(set)
    for page, lines in zip(pages, loose, strict=True):
        for line in lines:
            if _in_margin(line, page) and not cues.names_product(line.text):
                seen[_key(line)].add(page.number)
    return {key for key, numbers in seen.items() if len(numbers) >= max(2, len(pages) / 3)}


def _is_furniture(line: Line, page: Page, running: set[str]) -> bool:
    text = fold(line.text)[:200]
    if _CONTINUED.fullmatch(text) or _PAGE_NUMBER.fullmatch(text):
        return True
    return _in_margin(line, page) and _key(line) in running


def _run_on(grid_rows: list[GridRow], following: list[GridRow]) -> None:
    repeated = _repeated_headings(grid_rows, following)
    for grid_row in following[:repeated]:
        grid_rows[0].repeats.extend(grid_row.cells)
    following = following[repeated:]
    if (
        following
        and len(following[0].cells) == len(grid_rows[-1].cells) > 1
        and not _stands_alone(following[0])
    ):
        last, first = grid_rows[-1], following[0]
        if _is_rest_of(last, first):
            same = dict(zip(first.cells, last.cells, strict=True))
            grid_rows[-1] = replace(last, last_page=first.last_page)
            following = following[1:]
        else:
            same = _merged_across(grid_rows[-2:], first)
        for below, above in same.items():
            above.lines += below.lines
        following = [
            replace(grid_row, cells=tuple(same.get(c, c) for c in grid_row.cells)) for grid_row in following
        ]
    grid_rows += following


def _without_stray_rules(grid_rows: list[GridRow]) -> list[GridRow]:
    """Joins the grid rows that a stray rule has parted.

    Files that were converted from another format often rule a row off in mid-sentence.
    """
    kept = grid_rows[:1]
    for grid_row in grid_rows[1:]:
        above = kept[-1]
        pairs = [(a, b) for a, b in zip(above.cells, grid_row.cells, strict=False) if b.lines and a is not b]
        same_subject = grid_row.cells[0] is above.cells[0] or not grid_row.cells[0].lines
        rest = all(a.lines and (cues.is_unfinished(a.text) or cues.runs_on(b.text)) for a, b in pairs)
        if (
            same_subject
            and rest
            and len(pairs) < len(above.filled) - 1
            and aligned(above.edges, grid_row.edges)
        ):
            joined = {a: GridCell(a.left, a.right, a.lines + b.lines) for a, b in pairs}
            kept[-1] = replace(
                above, cells=tuple(joined.get(c, c) for c in above.cells), last_page=grid_row.last_page
            )
        else:
            kept.append(grid_row)
    return kept


def _repeated_headings(grid_rows: list[GridRow], following: list[GridRow]) -> int:
    opening = grid_rows[:MAX_TIERS]
    if not any(could_head(grid_row) or numbers_columns(grid_row) for grid_row in following[:2]):
        return 0
    # A later set of headings may be the one in force, so these are left to be read again.
    if any(plainly_heads(grid_row) for grid_row in grid_rows[MAX_TIERS:][-200:]):
        return 0
    count = 0
    for grid_row in following[:MAX_TIERS]:
        heading = could_head(grid_row) or numbers_columns(grid_row)
        if not (heading and any(_same_text(grid_row, printed) for printed in opening)):
            break
        count += 1
    return count


def _same_text(one: GridRow, other: GridRow) -> bool:
    if len(one.cells) != len(other.cells):
        return False
    if all(word.bold for word in one.words) or plainly_heads(one):
        return (
            SequenceMatcher(None, one.text[:300], other.text[:300], autojunk=False).ratio() >= MIN_SIMILARITY
        )
    return one.text == other.text


def _stands_alone(grid_row: GridRow) -> bool:
    first = grid_row.cells[0]
    return (
        grid_row.after_gap
        or plainly_heads(grid_row)
        or (grid_row.filled == [first] and cues.names_product(first.text))
    )


def _is_rest_of(last: GridRow, first: GridRow) -> bool:
    """Whether the first grid row on a page finishes the row that the page before began."""
    pairs = list(zip(last.cells, first.cells, strict=True))
    subject = first.cells[0].text
    if cues.is_serial(subject) or cues.names_total(first.text[:30]):
        return False
    valued = [(above, below) for above, below in pairs[1:] if _holds_value(above)]
    again = [above for above, below in valued if _holds_value(below) and not cues.is_unfinished(above.text)]
    if valued and 2 * len(again) >= len(valued):
        return False
    if not subject:
        return bool(valued) or not any(cues.is_serial(cell.text) for cell in first.filled)
    if not aligned(last.edges, first.edges) and not valued:
        return False
    if cues.runs_on(subject) or cues.is_unfinished(last.cells[0].text):
        return not again
    rest_is_blank = len(first.filled) < len(first.cells) and not any(map(_holds_value, first.cells))
    return bool(valued) and rest_is_blank and not (first.cells[0].bold and not last.cells[0].bold)


def _holds_value(cell: GridCell) -> bool:
    return cues.opens_with_figure(cell.text) or cues.is_nil(cell.text)


def _merged_across(last: list[GridRow], first: GridRow) -> dict[GridCell, GridCell]:
    """Maps each blank cell at the top of a page to the merged cell that it continues.

    Such a cell is known by standing at the left, by having no rule above it, or by being merged on the first
    page.
    """
    if cues.names_total(first.text[:30]):
        return {}
    merged = set(last[0].cells) if len(last) > 1 else set()
    same = {}
    leading = True
    for above, below in zip(last[-1].cells, first.cells, strict=True):
        leading = leading and not below.lines
        if not below.lines and (leading or below.open_above or (above in merged and not _holds_value(above))):
            same[below] = above
    return same
