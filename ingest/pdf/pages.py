"""Reads a PDF's pages: from the text layer where it can be trusted, and by OCR where it cannot."""

from dataclasses import replace

from index.reading import Method
from ingest.devanagari.script import UNKNOWN, has_devanagari
from ingest.devanagari.tables import Tables, load_tables
from ingest.ocr.page import recognise
from ingest.page import Box, Line, Page
from ingest.pdf.draft import OCR_DPI, Draft, draft_of
from ingest.pdf.fonts import Fonts
from ingest.pdf.legacy import looks_english
from ingest.pdf.letterhead import body_of, letterhead_lines
from ingest.pdf.opening import open_sheets
from ingest.pdf.patching import Gapped, patched, picture_area
from ingest.pdf.trust import Trust, judge

# In square points: about two full lines of print. Emblems and signatures come to less.
_MIN_PICTURED_PRINT = 8_000
# A page is a scan when its pictured print is this many times its text, which is then only a stamp.
_SCAN_RATIO = 3


def read_pages(data: bytes, tables: Tables | None = None) -> list[Page]:
    """Other font tables than the shipped ones are for scoring on files that they were not derived from."""
    fonts = Fonts(tables or load_tables())
    with open_sheets(data) as sheets:
        drafts = [draft_of(sheet, fonts) for sheet in sheets]
        trust = judge(drafts)
        return [_scanned(draft) if _is_scan(draft) else _page(draft, trust) for draft in drafts]


def _is_scan(draft: Draft) -> bool:
    text = _area([drawn.word.box for line in draft.lines for drawn in line.words])
    if not text:
        return not draft.blank
    return _area(draft.other_print) >= max(text * _SCAN_RATIO, _MIN_PICTURED_PRINT)


def _scanned(draft: Draft) -> Page:
    image, dpi = draft.sheet.render(OCR_DPI)
    return replace(recognise(image, draft.sheet.number, dpi), watermarks=draft.watermarks)


def _page(draft: Draft, trust: Trust) -> Page:
    gapped, picture = _gapped(draft, trust), _picture(draft)
    method: Method
    if picture or any(line.unread for line in gapped):
        lines, pictured_rules = patched(draft, gapped, picture)
        read_more = sum(len(line.words) for line in lines) > sum(len(line.kept) for line in gapped)
        method = "ocr" if read_more else _layer_method(draft)
    else:
        lines, pictured_rules = [Line(line.kept) for line in gapped], []
        method = _layer_method(draft)
    return Page(
        draft.sheet.number,
        draft.box.width,
        draft.box.height,
        method,
        tuple(lines),
        (*draft.rules, *pictured_rules),
        draft.to_view,
        draft.watermarks,
    )


def _gapped(draft: Draft, trust: Trust) -> list[Gapped]:
    lines = []
    for line in draft.lines:
        verdicts = [(drawn.word, trust.believes(drawn)) for drawn in line.words]
        kept = tuple(word for word, believed in verdicts if believed)
        lines.append(Gapped(kept, tuple(word for word, believed in verdicts if not believed)))
    for at in letterhead_lines(draft, trust.believes) if any(line.unread for line in lines) else ():
        if any(_may_be_hindi(word.text) for word in lines[at].unread):
            # A bilingual line keeps its English half. The stops and digits of a Hindi one go with it.
            english = any(looks_english(word.text) for word in lines[at].kept)
            lines[at] = Gapped(lines[at].kept if english else (), ())
    return [line for line in lines if line.kept or line.unread]


def _may_be_hindi(text: str) -> bool:
    """Not a lone sign, a figure or an English word with one glyph unknown, all of which are worth OCR."""
    if has_devanagari(text):
        return True
    return len(text) > 1 and not any(map(str.isdigit, text)) and not looks_english(text.replace(UNKNOWN, ""))


def _picture(draft: Draft) -> Box | None:
    """The part of a text page that is print in a picture, unless that is only its letterhead."""
    body = body_of(draft)
    if _area([square for square in draft.other_print if body.holds(*square.centre)]) < _MIN_PICTURED_PRINT:
        return None
    return picture_area(draft.other_print, draft.box)


def _layer_method(draft: Draft) -> Method:
    words = [drawn for line in draft.lines for drawn in line.words]
    recovered = sum(any(f.recovery for f in d.fonts) and has_devanagari(d.word.text) for d in words)
    return "glyphs" if recovered else "text"


def _area(boxes: list[Box]) -> float:
    return sum(box.width * box.height for box in boxes)
