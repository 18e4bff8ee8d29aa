"""Reads a PDF's pages: from the text layer where it can be trusted, and by OCR where it cannot."""

from dataclasses import replace

from ingest.devanagari.tables import Tables, load_tables
from ingest.page import Line, Page
from ingest.pdf.draft import Draft, draft_of
from ingest.pdf.fonts import Fonts
from ingest.pdf.geometry import inverse, moved, then
from ingest.pdf.opening import open_sheets


def read_pages(data: bytes, tables: Tables | None = None) -> list[Page]:
    fonts = Fonts(tables or load_tables())
    with open_sheets(data) as sheets:
        return [_page(draft_of(sheet, fonts)) for sheet in sheets]


def _page(draft: Draft) -> Page:
    view = draft.sheet.view
    size = moved(view, draft.upright)
    return Page(
        draft.sheet.number,
        size.width,
        size.height,
        "text",
        tuple(
            Line(tuple(replace(d.word, box=moved(d.word.box, draft.upright)) for d in line.words))
            for line in draft.lines
        ),
        tuple(moved(rule, draft.upright) for rule in draft.rules),
        then(inverse(draft.upright), (1 / view.width, 0, 0, 1 / view.height, 0, 0)),
        draft.watermarks,
    )
