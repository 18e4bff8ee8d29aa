"""Makes files, and writes what was read from them as lines to compare."""

from io import BytesIO

from openpyxl import Workbook

from ingest.blocks import Heading, Row
from ingest.formats.parsers import read_content
from ingest.tables.group_headings import join_words
from ingest.tables.passages import row_passages


def saved(document) -> bytes:
    file = BytesIO()
    document.save(file)
    return file.getvalue()


def workbook(*rows) -> Workbook:
    book = Workbook()
    book.active.title = "Doses"
    for row in rows:
        book.active.append(row)
    return book


def read(name: str, data: bytes | str) -> list[str]:
    lines = []
    for block in read_content(name, data.encode() if isinstance(data, str) else data):
        if isinstance(block, Row):
            lines += (f"[{p.place}; {p.group_heading}] {p.text}" for p in row_passages(block, "", {}))
        else:
            lines.append(
                ("#" * block.level + " " if isinstance(block, Heading) else "") + join_words(block.words)
            )
    return lines
