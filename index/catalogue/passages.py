"""Stored passages and their vectors."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, Connection, bindparam, func, insert, select, update

from index.catalogue.documents import Document, documents_by_id, load_pages
from index.catalogue.schema import documents, passages
from index.reading import Cell, Passage, Reading, Region

Vectors = NDArray[np.float32]
Ids = NDArray[np.int64]

_PUBLISHED = passages.join(
    documents,
    (passages.c.document_id == documents.c.id)
    & passages.c.id.between(documents.c.first_passage, documents.c.first_passage + documents.c.passages - 1),
)
# A document names its embedder once all its vectors are stored.
EMBEDDED = documents.c.embedder.is_not(None)
_VECTORS_AT_ONCE = 20_000
# `astuple` would copy every value, and take longer than the insert.
_CELL_VALUES, _REGION_VALUES = (
    attrgetter(*(field.name for field in fields(kind))) for kind in (Cell, Region)
)
_STORED_AS_IS = (
    "kind",
    "part",
    "page",
    "last_page",
    "place",
    "group_heading",
    "context",
    "text",
    "unchecked",
)


@dataclass(frozen=True)
class StoredPassage:
    id: int
    document: Document
    passage: Passage
    # Some of what it inherits has been withdrawn, and is left out of its context.
    context_withdrawn: bool = False


def write_passages(
    db: Connection, document_id: int, ids: Sequence[int], written: Sequence[Passage], vectors: Vectors | None
) -> None:
    """Without `vectors`, they wait for `write_vectors`."""
    codes = [b""] * len(ids) if vectors is None else _codes(vectors)
    rows = [
        {
            "id": passage_id,
            "document_id": document_id,
            "vector": code,
            "cells": list(map(_CELL_VALUES, passage.cells)),
            "regions": [[round(value, 4) for value in _REGION_VALUES(region)] for region in passage.regions],
            **{name: getattr(passage, name) for name in _STORED_AS_IS},
        }
        for passage_id, passage, code in zip(ids, written, codes, strict=True)
    ]
    db.execute(insert(passages), rows)


def write_vectors(db: Connection, ids: Sequence[int], vectors: Vectors) -> None:
    rows = [{"passage": at, "vector": code} for at, code in zip(ids, _codes(vectors), strict=True)]
    db.execute(update(passages).where(passages.c.id == bindparam("passage")), rows)


def _codes(vectors: Vectors) -> list[bytes]:
    # Each vector is stretched to fill the byte range; its length is known to be 1, so nothing else is kept.
    codes = np.round(vectors * (127 / np.abs(vectors).max(axis=1, keepdims=True))).astype(np.int8)
    return [code.tobytes() for code in codes]


def load_passages(db: Connection, *conditions: ColumnElement[bool]) -> list[StoredPassage]:
    columns = (column for column in passages.c if column.name != "vector")
    rows = db.execute(select(*columns).where(*conditions).order_by(passages.c.id)).all()
    owners = documents_by_id(db, (row.document_id for row in rows))
    return [
        StoredPassage(
            row.id,
            owners[row.document_id],
            Passage(
                kind=row.kind,
                text=row.text,
                context=row.context,
                page=row.page,
                last_page=row.last_page,
                part=row.part,
                place=row.place,
                regions=tuple(Region(*region) for region in row.regions),
                unchecked=tuple(row.unchecked),
                group_heading=row.group_heading,
                cells=tuple(Cell(*cell) for cell in row.cells),
            ),
        )
        for row in rows
    ]


def passages_by_id(db: Connection, ids: Iterable[int]) -> dict[int, StoredPassage]:
    return {stored.id: stored for stored in load_passages(db, passages.c.id.in_(set(ids)))}


def passages_of(db: Connection, document: Document) -> list[StoredPassage]:
    return load_passages(db, passages.c.id >= document.passages.start, passages.c.id < document.passages.stop)


def current_reading(db: Connection, document: Document) -> Reading:
    read = tuple(stored.passage for stored in passages_of(db, document))
    return Reading(document.as_read, tuple(load_pages(db, document.id)), read)


def passages_on_page(db: Connection, document: Document, page: int) -> list[StoredPassage]:
    """Those of its current reading that are printed on the page, in whole or in part."""
    current = passages.c.id.between(document.passages.start, document.passages.stop - 1)
    return load_passages(db, current, passages.c.page <= page, passages.c.last_page >= page)


def count_published(db: Connection, *conditions: ColumnElement[bool]) -> int:
    return db.scalar(select(func.sum(documents.c.passages)).where(*conditions)) or 0


def published_vectors(db: Connection, *conditions: ColumnElement[bool]) -> Iterator[tuple[Ids, Vectors]]:
    query = select(passages.c.id, passages.c.vector).select_from(_PUBLISHED).where(EMBEDDED, *conditions)
    for rows in db.execute(query.execution_options(yield_per=_VECTORS_AT_ONCE)).partitions():
        codes = np.frombuffer(b"".join(row.vector for row in rows), np.int8).reshape(len(rows), -1)
        vectors = codes.astype(np.float32)
        yield np.array([row.id for row in rows]), vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
