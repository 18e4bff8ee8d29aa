"""Opens an XLSX workbook and gives each visible sheet's filled cells."""

import datetime
import warnings
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from io import BytesIO
from typing import IO, Any
from xml.etree.ElementTree import Element, iterparse
from zipfile import BadZipFile

from openpyxl import load_workbook
from openpyxl.worksheet.cell_range import CellRange

from ingest.errors import DamagedFileError
from ingest.formats.collector import check_size
from ingest.formats.number_formats import format_value

# What zipfile, the XML parsers and openpyxl's own checks raise on a broken package.
PACKAGE_FAULTS = (
    BadZipFile,
    zlib.error,
    EOFError,
    OSError,
    SyntaxError,
    LookupError,
    ValueError,
    TypeError,
    AttributeError,
    NotImplementedError,
)
LAST_COLUMN = 16_384


@dataclass(frozen=True, slots=True)
class CellValue:
    text: str
    bold: bool = False
    date: datetime.date | None = None


@dataclass(frozen=True, slots=True)
class Worksheet:
    name: str
    # By row and then column, both counted from 1. Blank cells and rows are left out.
    rows: dict[int, dict[int, CellValue]] = field(default_factory=dict)
    merged: list[CellRange] = field(default_factory=list)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)


def visible_sheets(data: bytes) -> list[Worksheet]:
    try:
        with warnings.catch_warnings():
            # openpyxl warns of each feature that it could not write back, and nothing is written here.
            warnings.simplefilter("ignore", UserWarning)
            book = load_workbook(BytesIO(data), read_only=True, data_only=True, keep_links=False)
            return [_read(sheet) for sheet in book.worksheets if sheet.sheet_state == "visible"]
    except PACKAGE_FAULTS as error:
        raise DamagedFileError(
            "The workbook is damaged. Open it in Excel and save it again as .xlsx."
        ) from error


def _read(source: Any) -> Worksheet:
    sheet = Worksheet(source.title)
    with source._get_source() as xml:
        _read_layout(xml, sheet)
    # The size that a sheet declares is often wrong.
    source.reset_dimensions()
    for number, row in enumerate(source.iter_rows(), 1):
        cells = enumerate(map(_value, row), 1)
        values = {column: value for column, value in cells if value}
        if values:
            sheet.rows[number] = values
    return sheet


def _value(cell: Any) -> CellValue | None:
    if cell.value is None:
        return None
    text = format_value(cell.value, cell.number_format or "General")
    if not text.strip():
        return None
    date = cell.value.date() if isinstance(cell.value, datetime.datetime) else None
    return CellValue(text, bool(cell.font and cell.font.b), date)


def _read_layout(xml: IO[bytes], sheet: Worksheet) -> None:
    """Reads the merged cells and the hidden rows and columns into `sheet`.

    openpyxl's streaming mode leaves them out, and its other mode makes an object for each merged blank.
    """
    rows = cells = 0
    for tag, element in _elements(xml):
        hidden = element.get("hidden") in {"1", "true"}
        if tag == "row":
            filled = _count_filled(element, sheet.name)
            rows, cells = rows + bool(filled), cells + filled
            check_size(rows, cells)
            if hidden:
                sheet.hidden_rows.add(int(element.get("r", 0)))
            element.clear()
        elif tag == "col" and hidden:
            last = min(int(element.attrib["max"]), LAST_COLUMN)
            sheet.hidden_columns.update(range(int(element.attrib["min"]), last + 1))
        elif tag == "mergeCell":
            sheet.merged.append(CellRange(element.attrib["ref"]))
        elif tag == "filterColumn":
            # Rows hidden by a filter that someone left on are still part of the table.
            sheet.hidden_rows.clear()


def _elements(xml: IO[bytes]) -> Iterator[tuple[str, Element]]:
    return ((element.tag.rpartition("}")[2], element) for _, element in iterparse(xml))


def _count_filled(row: Element, sheet: str) -> int:
    filled = [cell for cell in row if len(cell)]
    for cell in filled:
        if cell[0].tag.endswith("}f") and cell.get("t") != "str" and not cell.findtext("{*}v"):
            raise DamagedFileError(
                f"Cell {cell.get('r')} of sheet '{sheet}' has a formula that was never worked out. "
                "Open the workbook in Excel or LibreOffice and save it again."
            )
    return len(filled)
