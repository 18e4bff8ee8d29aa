"""Picks the parser for a file."""

from collections.abc import Callable

from ingest.blocks import Block
from ingest.errors import EmptyFileError
from ingest.formats.identify import identify
from ingest.formats.sheets import read_csv, read_xlsx
from ingest.formats.text import read_text
from ingest.formats.web import read_html, read_markdown
from ingest.formats.word import read_docx
from ingest.ocr.pictures import read_pictures
from ingest.page import Page
from ingest.pdf.pages import read_pages

_PARSERS: dict[str, Callable[[bytes], list[Page] | list[Block]]] = {
    "pdf": read_pages,
    "picture": read_pictures,
    "docx": read_docx,
    "xlsx": read_xlsx,
    "csv": read_csv,
    "html": read_html,
    "markdown": read_markdown,
    "text": read_text,
}


def read_content(name: str, data: bytes) -> list[Page] | list[Block]:
    """Parses a file: to pages for a PDF or a picture, and to blocks for the rest. Never empty."""
    content = _PARSERS[identify(name, data)](data)
    if not content:
        raise EmptyFileError("The file holds no text. If it holds only pictures of pages, save it as PDF.")
    return content
