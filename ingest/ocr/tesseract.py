"""The one place that runs Tesseract."""

import io
import os
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ingest.errors import OcrError
from ingest.page import Box

Grey = NDArray[np.uint8]

PROGRAM = "tesseract"
# A dense page takes about 10 seconds; the rest allows for a busy machine.
TIME_OUT_SECONDS = 300
_INSTALL = "sudo apt install tesseract-ocr tesseract-ocr-mar tesseract-ocr-hin"
_WORD_LEVEL = "5"


class Layout(IntEnum):
    """Tesseract's page segmentation modes."""

    PAGE = 3
    BLOCK = 6
    LINE = 7
    RAW_LINE = 13


@dataclass(frozen=True, slots=True)
class Token:
    """A word as Tesseract read it. The box is in pixels and the confidence runs from 0 to 100."""

    text: str
    box: Box
    confidence: float


def read(pictures: Sequence[Grey], language: str, layout: Layout) -> list[list[list[Token]]]:
    """The lines of each picture. They go as one TIFF, so that the model is loaded once."""
    if not pictures:
        return []
    first, *rest = (Image.fromarray(picture) for picture in pictures)
    tiff = io.BytesIO()
    first.save(tiff, "TIFF", save_all=True, append_images=rest, dpi=(300, 300))
    # By default every doubtful line is read again as white on black, at twice the cost.
    options = ["--psm", str(layout.value), "-c", "tessedit_do_invert=0", "-c", "tessedit_create_tsv=1"]
    lines: list[dict[tuple[str, ...], list[Token]]] = [{} for _ in pictures]
    for row in _run(["stdin", "stdout", "-l", language, *options], tiff.getvalue()).split("\n"):
        fields = row.split("\t")
        if fields[0] == _WORD_LEVEL and fields[11].strip():
            left, top, width, height, confidence = map(float, fields[6:11])
            token = Token("".join(fields[11].split()), Box(left, top, left + width, top + height), confidence)
            lines[int(fields[1]) - 1].setdefault(tuple(fields[2:5]), []).append(token)
    return [list(found.values()) for found in lines]


def _run(arguments: list[str], picture: bytes) -> str:
    try:
        done = subprocess.run(
            [PROGRAM, *arguments],
            input=picture,
            capture_output=True,
            timeout=TIME_OUT_SECONDS,
            # Its threads cost more CPU than they save, and files are already read side by side.
            env={**os.environ, "OMP_THREAD_LIMIT": "1"},
        )
    except FileNotFoundError as error:
        raise OcrError(f"it needs OCR, and Tesseract is not installed: run `{_INSTALL}`") from error
    except subprocess.TimeoutExpired as error:
        raise OcrError(
            f"OCR of one page took over {TIME_OUT_SECONDS} seconds: "
            "add it again when the machine is less busy, or scan it more cleanly"
        ) from error
    complaint = done.stderr.decode(errors="replace").strip()
    if "Failed loading language" in complaint:
        language = complaint.partition("Failed loading language ")[2].split()[0]
        raise OcrError(f"it needs OCR, and Tesseract lacks the language {language}: run `{_INSTALL}`")
    if done.returncode < 0:
        raise OcrError(
            f"Tesseract was killed by signal {-done.returncode}, usually for lack of memory: "
            "close other programs and add the file again"
        )
    if done.returncode:
        last = complaint.rpartition("\n")[2]
        raise OcrError(f"Tesseract failed ({last}): check it with `{PROGRAM} --list-langs`")
    return done.stdout.decode()
