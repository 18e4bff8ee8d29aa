"""The one place that runs Tesseract."""

import io
import os
import subprocess
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ingest.errors import OcrError

Grey = NDArray[np.uint8]

PROGRAM = "tesseract"
# A dense page takes about 10 seconds; the rest allows for a busy machine.
TIME_OUT_SECONDS = 300
_INSTALL = "sudo apt install tesseract-ocr tesseract-ocr-mar tesseract-ocr-hin"
_ONE_LINE = "7"
_WORD_LEVEL = "5"
# Tesseract writes these after a virama; only the eyelash ra needs one, and it has a letter of its own.
_JOINERS = str.maketrans("", "", "\u200c\u200d")


@dataclass(frozen=True, slots=True)
class Token:
    """A word as Tesseract read it. The confidence runs from 0 to 100."""

    text: str
    # In pixels. Tesseract's right edges are often wrong by several words, so they are not kept.
    left: int
    confidence: float


def read_lines(pictures: Sequence[Grey], languages: Sequence[str]) -> list[list[Token]]:
    """The words of each one-line picture, in the language given for it."""
    found: dict[int, list[Token]] = {}
    for language in sorted(set(languages)):
        places = [n for n, wanted in enumerate(languages) if wanted == language]
        found.update(zip(places, _read([pictures[n] for n in places], language), strict=True))
    return [found[n] for n in range(len(pictures))]


def _read(pictures: Sequence[Grey], language: str) -> list[list[Token]]:
    """Reads pictures in one language. They go as one TIFF, so that the model is loaded once."""
    first, *rest = (Image.fromarray(picture) for picture in pictures)
    tiff = io.BytesIO()
    first.save(tiff, "TIFF", save_all=True, append_images=rest, dpi=(300, 300))
    # By default every doubtful line is read again as white on black, at twice the cost.
    options = ["--psm", _ONE_LINE, "-c", "tessedit_do_invert=0", "-c", "tessedit_create_tsv=1"]
    lines: list[list[Token]] = [[] for _ in pictures]
    for row in _run(["stdin", "stdout", "-l", language, *options], tiff.getvalue()).split("\n"):
        fields = row.split("\t")
        if fields[0] == _WORD_LEVEL:
            # Tesseract sometimes doubles the virama of a half letter.
            text = unicodedata.normalize("NFC", "".join(fields[11].split())).replace("््", "्")
            text = text.replace("र्\u200d", "ऱ्").translate(_JOINERS)
            if text:
                lines[int(fields[1]) - 1].append(Token(text, int(fields[6]), float(fields[10])))
    return lines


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
