"""Makes a large library from a real one, by recombining its passages and blending their vectors."""

import hashlib
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path

import numpy as np
from sqlalchemy import Connection, insert

from app.services import Services
from app.settings import Settings
from eval.speed.copies import copy_library, services_in
from eval.speed.passages import quick_terms, texts_of
from index.catalogue import schema
from index.catalogue.collections import DEFAULT_COLLECTION, add_to_collection
from index.catalogue.documents import FACTS, load_document, load_documents
from index.catalogue.passages import Vectors, count_published, passages_of, published_vectors, write_passages
from index.catalogue.revisions import new_revision, reserve
from index.errors import InvalidRequestError
from index.language.languages import script_of
from index.reading import Facts, Passage
from index.search.bm25 import IndexedDocument
from index.search.document_keys import keys_of
from index.search.word_cache import WordCache, indexed_document

PASSAGES_PER_DOCUMENT = 100
_PASSAGES_PER_PAGE = 5
_DOCUMENTS_AT_ONCE = 100
# The length of the random part of a vector, beside the blend's 1.
_NOISE = 0.25
# One passage in this many has a made-up word, since a real vocabulary goes on growing.
_NEW_WORD_EVERY = 5
# One document in this many replaces the one before it, so that searches have something to filter out.
_REPLACING_EVERY = 10
_YEARS = range(2000, 2025)
_MADE_UP = "synthetic-"
# Only a folder with this file is ever added to by a benchmark.
_MARKER = "synthetic-corpus"


class Recombiner:
    """Makes up passages, each the first half of a real one and the second half of another in its script."""

    def __init__(self, db: Connection) -> None:
        real = [stored for document in load_documents(db) for stored in passages_of(db, document)]
        vectors: dict[int, Vectors] = {}
        for ids, batch in published_vectors(db):
            vectors.update(zip(ids.tolist(), batch, strict=True))
        self._real, self._vectors = real, np.array([vectors[stored.id] for stored in real])
        self._words = [stored.passage.text.split() for stored in real]
        self._scripts = [script_of(stored.passage.text) for stored in real]
        self._of_document: dict[int, list[int]] = defaultdict(list)
        self._in_script: dict[str, list[int]] = defaultdict(list)
        for index, stored in enumerate(real):
            self._of_document[stored.document.id].append(index)
            self._in_script[self._scripts[index]].append(index)

    def document(self, serial: int, size: int) -> tuple[Facts, list[Passage], Vectors]:
        """Makes up a document, with the title, headings and first halves of one real document."""
        random = np.random.default_rng(serial)
        model = self._real[random.integers(len(self._real))].document
        firsts = random.choice(self._of_document[model.id], size).tolist()
        alike = (self._in_script[self._scripts[first]] for first in firsts)
        seconds = [
            among[int(len(among) * draw)] for among, draw in zip(alike, random.random(size), strict=True)
        ]
        passages, shares = [], []
        for index, (first, second) in enumerate(zip(firsts, seconds, strict=True)):
            opening, rest = self._words[first], self._words[second]
            opening, rest = opening[: len(opening) // 2 + 1], rest[len(rest) // 2 :]
            made_up = [max(opening, key=len)[:4] + max(rest, key=len)[-4:]] * (index % _NEW_WORD_EVERY == 0)
            context, page = self._real[first].passage.context, 1 + index // _PASSAGES_PER_PAGE
            passages.append(Passage("prose", " ".join([*opening, *made_up, *rest]), context, page, page))
            # The embedder takes the mean over a text's tokens, so each source counts by its words.
            led = len(opening) + len(context.split())
            shares.append(led / (led + len(rest)))
        share = np.array(shares, np.float32)[:, None]
        blends = _unit(share * self._vectors[firsts] + (1 - share) * self._vectors[seconds])
        vectors = _unit(blends + _NOISE * _unit(random.standard_normal(blends.shape, np.float32)))
        issued = date(_YEARS[serial % len(_YEARS)], 4, 1) + timedelta(serial % 365)
        cites = tuple(number_of(earlier) for earlier in random.integers(serial + 1, size=2).tolist())
        return replace(model.facts, numbers=(number_of(serial),), cites=cites, date=issued), passages, vectors


def number_of(serial: int) -> str:
    """The reference number of a made-up document."""
    year = _YEARS[serial % len(_YEARS)]
    return f"GEN/{year}-{(year + 1) % 100:02}/{1 + serial // len(_YEARS)}"


def build(
    services: Services, folder: Path, size: int, progress: Callable[[int], None] = lambda _held: None
) -> None:
    """Copies the library to `folder`, and adds made-up documents until it has `size` passages."""
    if folder.exists() and any(folder.iterdir()):
        raise InvalidRequestError(f"{folder} is not empty. A corpus is made in a new folder.")
    corpus = services_in(folder, services.settings)
    corpus.embedder = services.embedder
    with closing(corpus.catalogue) as catalogue:
        copy_library(services, corpus)
        with catalogue.reading() as db:
            recombiner, held = Recombiner(db), count_published(db)
        starts = range(held, size, PASSAGES_PER_DOCUMENT)
        for batch in range(0, len(starts), _DOCUMENTS_AT_ONCE):
            with catalogue.writing() as db:
                for serial, start in enumerate(starts[batch : batch + _DOCUMENTS_AT_ONCE], batch):
                    _write(db, corpus, serial, *recombiner.document(serial, min(starts.step, size - start)))
            progress(starts[batch])
    _index(corpus)
    (folder / _MARKER).touch()


def open_corpus(folder: Path, like: Settings) -> Services:
    if not (folder / _MARKER).exists():
        raise InvalidRequestError(
            f"{folder} is not a finished corpus. Make one with `sandarbh-eval speed corpus`."
        )
    corpus = services_in(folder, like)
    _index(corpus)
    return corpus


def quickly_indexed_document(db: Connection, document_id: int) -> IndexedDocument:
    """As `indexed_document`, except that a made-up document adds nothing to the lexicon."""
    document = load_document(db, document_id)
    if not document.file.startswith(_MADE_UP):
        return indexed_document(db, document_id)
    filed = [(passage_id, quick_terms(text)) for passage_id, text in texts_of(db, document).items()]
    return document_id, filed, keys_of(document.facts)


def _index(corpus: Services) -> None:
    with corpus.catalogue.reading() as db:
        WordCache(corpus.settings.data / "index").current(db, to_indexed=quickly_indexed_document)
    corpus.indexes.current()


def _write(
    db: Connection, corpus: Services, serial: int, facts: Facts, passages: list[Passage], vectors: Vectors
) -> None:
    ids, file = reserve(db, "passages", len(passages)), f"{_MADE_UP}{serial}"
    row = insert(schema.documents).values(
        sha256=hashlib.sha256(file.encode()).hexdigest(),
        file=file,
        added_at=corpus.now(),
        facts=FACTS.dump_python(facts, mode="json"),
        corrections={},
        date=facts.date,
        pages=passages[-1].page,
        first_passage=ids.start,
        passages=len(ids),
        embedder=corpus.embedder.fingerprint,
    )
    document_id: int = db.execute(row.returning(schema.documents.c.id)).scalar_one()
    write_passages(db, document_id, ids, passages, vectors)
    add_to_collection(db, document_id, DEFAULT_COLLECTION)
    if serial % _REPLACING_EVERY == _REPLACING_EVERY - 1:
        link = {"kind": "replaces", "state": "confirmed", "evidence": ""}
        db.execute(insert(schema.links).values(later_id=document_id, earlier_id=document_id - 1, **link))
    new_revision(db, passages_of=document_id)


def _unit(vectors: Vectors) -> Vectors:
    scaled: Vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    return scaled
