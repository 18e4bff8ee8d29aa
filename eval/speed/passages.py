"""A library's passages as plain texts, terms and float vectors, which is how the peers take them."""

from functools import lru_cache

import numpy as np
from sqlalchemy import Connection, select

from app.services import Services
from index.catalogue.documents import Document, load_documents
from index.catalogue.in_force import Scope, load_in_force
from index.catalogue.passages import Vectors, published_vectors
from index.catalogue.schema import passages
from index.language.tokens import terms
from index.reading import Passage
from index.search.searchable import for_words


def passages_in_force(services: Services) -> tuple[list[str], Vectors]:
    """The texts of the passages in force, and their vectors from the catalogue, in the same order."""
    with services.catalogue.reading() as db:
        allowed = load_in_force(db, Scope(), services.today()).answering
        texts = {
            passage_id: text
            for document in load_documents(db)
            for passage_id, text in texts_of(db, document).items()
        }
        batches = [(ids[allowed[ids]], vectors[allowed[ids]]) for ids, vectors in published_vectors(db)]
    in_order = [texts[passage_id] for ids, _ in batches for passage_id in ids.tolist()]
    return in_order, np.concatenate([vectors for _, vectors in batches])


def texts_of(db: Connection, document: Document) -> dict[int, str]:
    """What BM25 is given of each passage."""
    own = passages.c.id.between(document.passages.start, document.passages.stop - 1)
    return {
        passage_id: for_words(document.facts, Passage("prose", text, context, 1, 1))
        for passage_id, text, context in db.execute(select(*passages.c["id", "text", "context"]).where(own))
    }


def quick_terms(text: str) -> list[str]:
    """The same as `terms`, and many times as fast on a corpus that keeps repeating its words."""
    return [term for word in text.split() for term in _terms_of_word(word)]


_terms_of_word = lru_cache(500_000)(terms)
