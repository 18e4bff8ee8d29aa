"""A page as it is printed, at a size for reading on a screen."""

import io
import threading
from pathlib import PurePath

import pypdfium2
from PIL import Image

from ingest.formats.identify import KINDS
from ingest.ocr.pictures import picture_page

_LONGEST_SIDE = 1800
# PDFium is not thread-safe, even across documents.
_PDFIUM = threading.Lock()


def has_image(file: str) -> bool:
    return _kind(file) in ("pdf", "picture")


def page_image(file: str, original: bytes, number: int) -> bytes:
    picture = _render(original, number) if _kind(file) == "pdf" else picture_page(original, number)
    picture.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    picture.save(jpeg := io.BytesIO(), "JPEG", quality=80)
    return jpeg.getvalue()


def _kind(file: str) -> str | None:
    return KINDS.get(PurePath(file).suffix.lower())


def _render(original: bytes, number: int) -> Image.Image:
    with _PDFIUM, pypdfium2.PdfDocument(original) as pdf:
        page = pdf[number - 1]
        bitmap = page.render(scale=_LONGEST_SIDE / max(page.get_size()))
        picture: Image.Image = bitmap.to_pil().convert("RGB")
        bitmap.close()
    return picture
