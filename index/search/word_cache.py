"""Keeps the BM25 index on disk in step with the catalogue."""

import logging
import zlib
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

from sqlalchemy import Connection

from index.catalogue.documents import load_document
from index.catalogue.passages import passages_of
from index.catalogue.revisions import BEGINNING, changed_since, has_happened, latest_revision
from index.language.tokens import terms
from index.search.bm25 import IndexedPassage, WordIndex
from index.search.document_keys import keys_of
from index.search.dose_rows import dose_row
from index.search.lexicon import lexicon_of
from index.search.searchable import for_words
from index.search.stamps import StampedFolder

log = logging.getLogger(__name__)

# What decides the terms that a text gives. An index made under other code or word lists is built again.
_RECIPE_FILES = (
    "language/*.py",
    "language/words/*.txt",
    *(f"search/{module}.py" for module in ("bm25", "document_keys", "lexicon", "searchable", "word_cache")),
)
_RECIPE = zlib.crc32(
    b"".join(
        file.read_bytes() for glob in _RECIPE_FILES for file in sorted(Path(__file__).parents[1].glob(glob))
    )
    + version("tantivy").encode()
)


def entry_of(db: Connection, document_id: int) -> IndexedPassage:
    document = load_document(db, document_id)
    passages = {stored.id: stored.passage for stored in passages_of(db, document)}
    texts = {at: for_words(document.facts, passage) for at, passage in passages.items()}
    lexicon = lexicon_of(texts.values(), filter(None, map(dose_row, passages.values())))
    keys = lexicon | keys_of(document.facts)
    return document_id, [(at, terms(text)) for at, text in texts.items()], keys


class WordCache:
    def __init__(self, home: Path) -> None:
        self.folder = StampedFolder(home / "words", str(_RECIPE))

    def current(
        self,
        db: Connection,
        *,
        rebuild: bool = False,
        entry: Callable[[Connection, int], IndexedPassage] = entry_of,
    ) -> WordIndex:
        stamp = None if rebuild else self.folder.stamp()
        reached = stamp.change if stamp and has_happened(db, stamp.change) else BEGINNING
        if reached == BEGINNING:
            self.folder.clear()
        index = WordIndex(self.folder.path)
        if changed := changed_since(db, reached):
            if reached == BEGINNING:
                log.info("Building the word index for %d documents.", len(changed))
            index.replace(entry(db, document_id) for document_id in changed)
            self.folder.write_stamp(latest_revision(db))
        return index
