"""DOCX, read as Word shows it with every tracked change accepted."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from io import BytesIO
from xml.etree.ElementTree import Element, fromstring

import regex
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.package import Package

from ingest.blocks import Block, Heading, Paragraph
from ingest.errors import DamagedFileError, WrongFormatError
from ingest.formats.collector import BlockCollector, check_size, grid_cell
from ingest.formats.numbering import Numbering, W, word_property
from ingest.formats.text import TextRun, words_of, words_of_runs
from ingest.formats.workbook import PACKAGE_FAULTS
from ingest.page import Word
from ingest.tables.grid_rows import GridCell, GridRow

_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_NOT_SHOWN = {W + "del", W + "moveFrom", W + "pPr", W + "sdtPr", _FALLBACK}
_MARKS = {W + "tab": " ", W + "ptab": " ", W + "br": "\n", W + "cr": "\n", W + "noBreakHyphen": "-"}
# The signs of the Symbol font that change what a figure means.
_SYMBOLS = {
    "B1": "±",
    "A3": "≤",
    "B3": "≥",
    "B4": "×",
    "B0": "°",
    "6D": "µ",
    "2D": "-",
    "25": "%",
    "3C": "<",
    "3E": ">",
}
_OFF = {None, "0", "false", "off"}
# Fonts that draw Devanagari in place of Latin letters, so that the stored text is gibberish.
_LEGACY_FONT = regex.compile(
    r"(?i)kruti ?dev|devlys|shivaji|shree-?dev-?\d|dv[bw]*-?tt|chanakya|aps-?dv|shusha|kiran"
)
# A letterhead in such a font is left out; a document written in one is refused.
MAX_LEGACY_SHARE = 0.1
_BODY_LEVEL = 9
_MAX_STYLE_DEPTH = 20


def read_docx(data: bytes) -> list[Block]:
    try:
        main = Package.open(BytesIO(data)).main_document_part
        parts = {
            rel.reltype: fromstring(rel.target_part.blob)
            for rel in main.rels.values()
            if rel.reltype.endswith(("/styles", "/numbering", "/footnotes", "/endnotes"))
            and not rel.is_external
        }
        return _DocxParser(parts).read(fromstring(main.blob))
    except (*PACKAGE_FAULTS, RecursionError) as error:
        raise DamagedFileError(
            "The document is damaged. Open it in Word and save it again as .docx."
        ) from error


def _within(parent: Element, *names: str) -> Iterator[Element]:
    """The nearest descendants of these names, through content controls, links and insertions."""
    for child in parent:
        if child.tag.removeprefix(W) in names:
            yield child
        elif child.tag not in _NOT_SHOWN and word_property(child, "sdtPr/showingPlcHdr") in _OFF:
            yield from _within(child, *names)


class _DocxParser:
    def __init__(self, parts: dict[str, Element]) -> None:
        styles = parts.get(RELATIONSHIP_TYPE.STYLES, Element(""))
        self._styles = {style.get(W + "styleId"): style for style in styles.findall(W + "style")}
        self._numbering = Numbering(parts.get(RELATIONSHIP_TYPE.NUMBERING))
        self._notes = {
            (note.tag + "Reference", note.get(W + "id")): note
            for kind in (RELATIONSHIP_TYPE.FOOTNOTES, RELATIONSHIP_TYPE.ENDNOTES)
            for note in parts.get(kind, ())
        }
        self._cited: list[Element] = []
        self._letters: Counter[bool] = Counter()
        self._collector = BlockCollector()

    def read(self, root: Element) -> list[Block]:
        self._add(root)
        for number, note in enumerate(list(self._cited), 1):
            self._collector.add(Paragraph(words_of(str(number)) + sum(self._lines(note), ()), "footnote"))
        if self._letters[True] > MAX_LEGACY_SHARE * self._letters.total():
            raise WrongFormatError(
                "The document is typed in a Devanagari font that is not Unicode. "
                "Save it as PDF, which is read from how the page looks."
            )
        return self._collector.blocks

    def _add(self, parent: Element) -> None:
        for element, runs in self._contents(parent):
            if element.tag == W + "tbl":
                self._add_table(element)
            elif not (self._property(element, "name") or "").lower().startswith("toc "):
                level = self._heading_level(element)
                words = words_of_runs(runs)
                self._collector.add(Heading(words, level) if level else Paragraph(words))

    def _contents(self, parent: Element) -> Iterator[tuple[Element, list[TextRun]]]:
        """Tables, and paragraphs with their numbers. A text box follows the paragraph it hangs on."""
        runs: list[TextRun] = []
        for element in _within(parent, "p", "tbl"):
            if element.tag == W + "tbl":
                yield element, []
                continue
            runs += (part for run in _within(element, "r") for part in self._runs(run, element))
            # Where the end of a paragraph was deleted, its text runs on into the next.
            if not any(word_property(element, f"pPr/rPr/{change}") for change in ("del", "moveFrom")):
                hidden = not runs and word_property(element, "pPr/rPr/vanish") not in _OFF
                label = "" if hidden else self._label(element)
                yield element, [(label + " ", runs[0][1], False), *runs] if runs else []
                runs = []
            for box in _within(element, "txbxContent"):
                yield from self._contents(box)

    def _style_chain(self, style_id: str | None) -> Iterator[Element]:
        for _ in range(_MAX_STYLE_DEPTH):
            if style_id not in self._styles:
                return
            yield self._styles[style_id]
            style_id = word_property(self._styles[style_id], "basedOn")

    def _property(self, paragraph: Element, path: str) -> str | None:
        owners = [paragraph, *self._style_chain(word_property(paragraph, "pPr/pStyle"))]
        return next((value for owner in owners if (value := word_property(owner, path)) is not None), None)

    def _heading_level(self, paragraph: Element) -> int:
        if named := regex.fullmatch(r"(?i)title|heading ([1-9])", self._property(paragraph, "name") or ""):
            return int(named[1] or 1)
        level = int(self._property(paragraph, "pPr/outlineLvl") or _BODY_LEVEL)
        return level + 1 if level < _BODY_LEVEL else 0

    def _label(self, paragraph: Element) -> str:
        list_id = self._property(paragraph, "pPr/numPr/numId") or ""
        depth = self._property(paragraph, "pPr/numPr/ilvl")
        style = word_property(paragraph, "pPr/pStyle") or ""
        return self._numbering.label(
            list_id, int(depth) if depth else self._numbering.level_of_style(list_id, style)
        )

    def _runs(self, run: Element, paragraph: Element) -> Iterator[TextRun]:
        styles = [
            *self._style_chain(word_property(run, "rPr/rStyle")),
            *self._style_chain(word_property(paragraph, "pPr/pStyle")),
        ]
        looks: dict[str, Element] = {}
        for owner in (run, *styles):
            for look in owner.iterfind(f"{W}rPr/*"):
                looks.setdefault(look.tag.removeprefix(W), look)
        on = {name: value for name, look in looks.items() if (value := look.get(W + "val", "1")) not in _OFF}
        # Struck-out text would be quoted as if it stood.
        if not on.keys().isdisjoint({"vanish", "strike", "dstrike"}):
            return
        legacy = "rFonts" in looks and bool(_LEGACY_FONT.match(looks["rFonts"].get(W + "ascii", "")))
        for child in run:
            if (note := self._notes.get((child.tag, child.get(W + "id")))) is not None:
                self._cited.append(note)
                yield str(len(self._cited)), False, True
            elif text := _text(child):
                gibberish = legacy and not regex.search(r"\p{Devanagari}", text) and not text.isspace()
                self._letters[gibberish] += len(text)
                yield " " if gibberish else text, "b" in on, on.get("vertAlign") == "superscript"

    def _lines(self, parent: Element) -> Iterator[tuple[Word, ...]]:
        for element, runs in self._contents(parent):
            if element.tag == W + "tbl":
                for row in _rows(element):
                    yield tuple(
                        word for cell in _within(row, "tc") for line in self._lines(cell) for word in line
                    )
            line: list[TextRun] = []
            for run in runs:
                if run[0] == "\n":
                    yield words_of_runs(line)
                    line = []
                line.append(run)
            yield words_of_runs(line)

    def _add_table(self, table: Element) -> None:
        rows = _rows(table)
        cells = [list(_within(row, "tc")) for row in rows]
        check_size(len(rows), sum(map(len, cells)))
        if all(len(row) == 1 for row in cells):
            for (cell,) in cells:
                self._add(cell)
            return
        name = self._collector.next_table()
        grid_rows: list[GridRow] = []
        for number, row in enumerate(rows, 1):
            above = {cell.left: cell for cell in grid_rows[-1].cells} if grid_rows else {}
            grid_rows.append(GridRow(tuple(self._cells(row, above)), place=f"{name}, row {number}"))
        self._collector.add_table(grid_rows, headed=word_property(rows[0], "trPr/tblHeader") not in _OFF)

    def _cells(self, row: Element, above: dict[float, GridCell]) -> Iterator[GridCell]:
        column = int(word_property(row, "trPr/gridBefore") or 0)
        heads = word_property(row, "trPr/tblHeader") not in _OFF
        for element in _within(row, "tc"):
            span = int(word_property(element, "tcPr/gridSpan") or 1)
            lines = [
                tuple(replace(w, bold=True) for w in line) if heads else line for line in self._lines(element)
            ]
            cell = grid_cell(column, span, lines)
            continues = word_property(element, "tcPr/vMerge") not in {None, "restart"}
            yield above.get(cell.left, cell) if continues else cell
            column += span


def _rows(table: Element) -> list[Element]:
    return [row for row in _within(table, "tr") if word_property(row, "trPr/del") is None]


def _text(child: Element) -> str:
    if child.tag == W + "sym":
        return (
            _SYMBOLS.get(child.get(W + "char", "")[-2:].upper(), " ")
            if child.get(W + "font") == "Symbol"
            else " "
        )
    return child.text or "" if child.tag == W + "t" else _MARKS.get(child.tag, "")
