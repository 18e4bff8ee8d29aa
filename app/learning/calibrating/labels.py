"""Labelled questions, from a JSONL file or a spreadsheet."""

import hashlib
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field, PositiveInt, ValidationError
from pydantic_core import from_json

from app.library.typed_facts import typed_date
from index.errors import InvalidRequestError
from index.language.languages import language_of
from ingest.errors import ReadError
from ingest.formats.sheets import read_grid


class LabelError(InvalidRequestError):
    pass


class GoldPage(BaseModel, frozen=True):
    file: str
    page: PositiveInt


class Label(BaseModel, frozen=True, coerce_numbers_to_str=True, str_strip_whitespace=True):
    question: str = Field(min_length=1)
    # Empty when the library holds no answer.
    gold: tuple[GoldPage, ...]
    # What a right quote holds. A nested tuple gives alternatives.
    must: tuple[str | tuple[str, ...], ...] = ()
    as_of: date | None = None
    id: str = ""
    # Joins wordings of one question, which must stay on one side of any split.
    group: str = ""
    lang: str = ""
    kind: str = ""

    @property
    def key(self) -> str:
        return self.id or f"{self.question} {self.as_of or ''}".strip()

    @property
    def language(self) -> str:
        return self.lang or language_of(self.question)

    @property
    def draw(self) -> int:
        """A number that is the same for the whole group, on every machine."""
        return int(hashlib.sha256((self.group or self.question).encode()).hexdigest(), 16)

    @property
    def set_aside(self) -> bool:
        return self.draw % 3 == 0


def read_labels(path: Path) -> list[Label]:
    labels = []
    for number, fields in _lines(path) if path.suffix.lower() == ".jsonl" else _rows(path):
        try:
            labels.append(Label.model_validate(fields))
        except ValidationError as error:
            fault = error.errors()[0]
            raise LabelError(
                f"{path}, line {number}: {'.'.join(map(str, fault['loc']))}: {fault['msg']}."
            ) from error
    if not labels:
        raise LabelError(f"{path} holds no questions.")
    return labels


def _lines(path: Path) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(path.read_bytes().removeprefix(b"\xef\xbb\xbf").splitlines(), 1):
        try:
            if line.strip():
                yield number, from_json(line)
        except ValueError as error:
            raise LabelError(f"{path}, line {number}: this is not JSON in UTF-8 ({error}).") from error


def _rows(path: Path) -> Iterator[tuple[int, Any]]:
    try:
        grid = read_grid(path.name, path.read_bytes())
    except ReadError as error:
        raise LabelError(f"{path}: {error}") from error
    named = [[cell.strip().lower().replace(" ", "_") for cell in row] for row in grid]
    top = next((at for at, row in enumerate(named) if {"question", "file", "page"} <= set(row)), None)
    if top is None:
        raise LabelError(f"{path} needs the columns question, file and page.")
    for number, row in enumerate(grid[top + 1 :], top + 2):
        cells: dict[str, Any] = {
            name: cell.strip() for name, cell in zip(named[top], row, strict=False) if cell.strip()
        }
        files, pages, must = (_split(cells.get(name, ""), ";") for name in ("file", "page", "must"))
        if len(files) not in ((1, len(pages)) if pages else (0,)):
            raise LabelError(f"{path}, line {number}: give one file with its pages, or a file for each page.")
        gold = [{"file": file, "page": page} for file, page in zip(files * len(pages), pages, strict=False)]
        try:
            cells |= {"as_of": typed_date(cells["as_of"])} if "as_of" in cells else {}
        except InvalidRequestError as error:
            raise LabelError(f"{path}, line {number}: {error}") from error
        if cells:
            yield number, cells | {"gold": gold, "must": [_split(wanted, "|") for wanted in must]}


def _split(cell: str, separator: str) -> list[str]:
    return [item.strip() for item in cell.split(separator) if item.strip()]
