import numpy as np
import pytest

from ingest.errors import OcrError
from ingest.ocr import tesseract

pytestmark = pytest.mark.slow

BLANK = [np.full((40, 40), 255, np.uint8)]


@pytest.fixture
def program(tmp_path, monkeypatch):
    """Puts a shell script in Tesseract's place."""

    def install(script):
        path = tmp_path / "tesseract"
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)
        monkeypatch.setattr(tesseract, "PROGRAM", str(path))

    return install


def test_missing_program(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(OcrError, match=r"not installed.*apt install tesseract-ocr"):
        tesseract.read_lines(BLANK, ["mar"])


def test_missing_language(monkeypatch, tmp_path):
    monkeypatch.setenv("TESSDATA_PREFIX", str(tmp_path))
    with pytest.raises(OcrError, match=r"lacks the language 'mar'.*tesseract-ocr-mar"):
        tesseract.read_lines(BLANK, ["mar"])


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("kill -9 $$", "killed by signal 9"),
        ('echo "threads: $OMP_THREAD_LIMIT" >&2; exit 1', r"failed \(threads: 1\)"),
    ],
)
def test_failures_name_their_cause(program, script, message):
    program(script)
    with pytest.raises(OcrError, match=message):
        tesseract.read_lines(BLANK, ["eng"])


def test_time_out(program, monkeypatch):
    program("exec sleep 60")
    monkeypatch.setattr(tesseract, "TIME_OUT_SECONDS", 0.1)
    with pytest.raises(OcrError, match="took over"):
        tesseract.read_lines(BLANK, ["eng"])
