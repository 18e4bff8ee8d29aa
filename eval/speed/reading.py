"""Times reading Devanagari from its glyphs against Tesseract, on the same pages in one run."""

import io
import os
import resource
import subprocess
from dataclasses import dataclass
from pathlib import Path

from index.errors import InvalidRequestError
from ingest.ocr.tesseract import PROGRAM, TIME_OUT_SECONDS
from ingest.pdf.draft import OCR_DPI
from ingest.pdf.opening import open_pdf
from ingest.pdf.pages import read_pages


class NoRecoverablePagesError(InvalidRequestError):
    """None of the files given is read from its glyphs, so there is nothing to time."""


@dataclass(frozen=True, slots=True)
class ReadingSpeed:
    files: int
    pages: int
    # CPU seconds a page, with those of child processes.
    ours: float
    tesseract: float

    @property
    def times_faster(self) -> float:
        return self.tesseract / self.ours


def compare(files: list[Path], max_pages: int) -> ReadingSpeed:
    """Times both ways of reading on up to `max_pages` pages.

    It uses whole files, every page of which is read from glyphs, so that the cost of their fonts counts.
    """
    used = pages = 0
    ours = tesseract = 0.0
    for file in files:
        if pages >= max_pages:
            break
        data = file.read_bytes()
        with open_pdf(data) as sheets:
            if pages + len(sheets) > max_pages:
                continue
        start = _cpu_seconds()
        read = read_pages(data)
        spent = _cpu_seconds() - start
        if all(page.method == "glyphs" for page in read):
            used, pages, ours = used + 1, pages + len(read), ours + spent
            tesseract += _tesseract_seconds(data)
    if not pages:
        raise NoRecoverablePagesError(
            f"No file is a Devanagari PDF of at most {max_pages} pages that is read from its glyphs."
        )
    return ReadingSpeed(used, pages, ours / pages, tesseract / pages)


def _tesseract_seconds(data: bytes) -> float:
    """Plain Tesseract, reading Marathi once. Rendering the page for it is not counted."""
    spent = 0.0
    with open_pdf(data) as sheets:
        for sheet in sheets:
            picture = io.BytesIO()
            sheet.render(OCR_DPI)[0].save(picture, "TIFF", dpi=(OCR_DPI, OCR_DPI))
            start = _cpu_seconds()
            subprocess.run(
                [PROGRAM, "stdin", "stdout", "-l", "mar"],
                input=picture.getvalue(),
                capture_output=True,
                check=True,
                timeout=TIME_OUT_SECONDS,
                env={**os.environ, "OMP_THREAD_LIMIT": "1"},
            )
            spent += _cpu_seconds() - start
    return spent


def _cpu_seconds() -> float:
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)
