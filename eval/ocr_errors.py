"""Character and word error rates of OCR on pictures with transcriptions."""

import unicodedata
from dataclasses import dataclass
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from index.errors import InvalidRequestError, UnavailableError
from ingest.errors import OcrError, ReadError
from ingest.ocr.pictures import read_pictures

# They change how a letter is drawn, and transcribers use them unevenly.
_INVISIBLE = str.maketrans("", "", "\u200c\u200d\ufeff")


@dataclass(frozen=True, slots=True)
class ErrorCounts:
    """Edit distances, and the lengths of the transcription that they are measured against."""

    name: str
    wrong_characters: int
    characters: int
    wrong_words: int
    words: int

    @property
    def character_rate(self) -> float:
        return self.wrong_characters / max(1, self.characters)

    @property
    def word_rate(self) -> float:
        return self.wrong_words / max(1, self.words)


def ocr_errors(folder: Path) -> list[ErrorCounts]:
    """Runs OCR on each NAME.png with a NAME.gt.txt beside it. The last entry, "all", is their sum."""
    pairs = [(path, path.with_suffix(".gt.txt")) for path in sorted(folder.glob("*.png"))]
    found = [_measure(picture, truth) for picture, truth in pairs if truth.is_file()]
    if not found:
        raise InvalidRequestError(f"{folder} holds no NAME.png with a NAME.gt.txt beside it")
    counts = [(each.wrong_characters, each.characters, each.wrong_words, each.words) for each in found]
    return [*found, ErrorCounts("all", *map(sum, zip(*counts, strict=True)))]


def compare(name: str, truth: str, read: str) -> ErrorCounts:
    """Counts the errors in what was read. Any run of white space is one space, and punctuation counts."""
    wanted, got = _words(truth), _words(read)
    text = " ".join(wanted)
    return ErrorCounts(
        name,
        Levenshtein.distance(text, " ".join(got)),
        len(text),
        Levenshtein.distance(wanted, got),
        len(wanted),
    )


def _measure(picture: Path, truth: Path) -> ErrorCounts:
    try:
        pages = read_pictures(picture.read_bytes())
    except OcrError as error:
        raise UnavailableError(f"{picture.name}: {error}") from error
    except ReadError as error:
        raise InvalidRequestError(f"{picture.name}: {error}") from error
    read = "\n".join(line.text for page in pages for line in page.lines)
    return compare(picture.stem, truth.read_text(encoding="utf-8"), read)


def _words(text: str) -> list[str]:
    return unicodedata.normalize("NFC", text.replace("र्\u200d", "ऱ्").translate(_INVISIBLE)).split()
