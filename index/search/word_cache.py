"""Keeps the BM25 index on disk in step with the catalogue."""

import json
import logging
import shutil
import zlib
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock
from sqlalchemy import Connection

from index.catalogue.changes import BEGINNING, Change, changed_since, has_happened, latest_change
from index.catalogue.database import Catalogue
from index.catalogue.documents import load_document
from index.catalogue.passages import passages_of
from index.language.tokens import terms
from index.search.bm25 import Entry, WordIndex
from index.search.dose_rows import dose_row
from index.search.lexicon import lexicon_of
from index.search.searchable import for_words

log = logging.getLogger(__name__)

# What decides the terms that a text gives. An index made under other code or word lists is built again.
_RECIPE_FILES = (
    "language/*.py",
    "language/words/*.txt",
    *(f"search/{module}.py" for module in ("bm25", "lexicon", "searchable", "word_cache")),
)
_RECIPE = zlib.crc32(
    b"".join(
        file.read_bytes() for glob in _RECIPE_FILES for file in sorted(Path(__file__).parents[1].glob(glob))
    )
    + version("tantivy").encode()
)


def current_words(catalogue: Catalogue, home: Path, *, rebuild: bool = False) -> WordIndex:
    """Processes share the folder, so whichever comes first does the work and the others only reopen it."""
    folder = home / "words"
    home.mkdir(parents=True, exist_ok=True)
    with FileLock(home.with_suffix(".lock")), catalogue.reading() as db:
        reached, checksums = (BEGINNING, {}) if rebuild else _read_stamp(folder)
        if not has_happened(db, reached):
            shutil.rmtree(folder, ignore_errors=True)
            reached, checksums = BEGINNING, {}
        index = WordIndex(folder)
        if changed := changed_since(db, reached):
            if reached == BEGINNING:
                log.info("Building the word index for %d documents.", len(changed))
            index.replace(_entry(db, document_id) for document_id in changed)
            _write_stamp(folder, latest_change(db), checksums)
        return index


def _entry(db: Connection, document_id: int) -> Entry:
    document = load_document(db, document_id)
    passages = {stored.id: stored.passage for stored in passages_of(db, document)}
    texts = {at: for_words(document.facts, passage) for at, passage in passages.items()}
    lexicon = lexicon_of(texts.values(), filter(None, map(dose_row, passages.values())))
    return document_id, [(at, terms(text)) for at, text in texts.items()], lexicon


def _read_stamp(folder: Path) -> tuple[Change, dict[str, int]]:
    """The change that the index has reached: the beginning, unless every file is as it was written."""
    try:
        stamp = json.loads((folder / "stamp.json").read_bytes())
        if stamp["terms"] == _RECIPE and stamp["files"] == _checksums(folder, {}):
            return Change(**stamp["change"]), stamp["files"]
    except FileNotFoundError:
        return BEGINNING, {}
    except (ValueError, KeyError, TypeError):
        pass
    log.warning("The word index is damaged or outdated, and will be built again.")
    return BEGINNING, {}


def _write_stamp(folder: Path, change: Change, known: dict[str, int]) -> None:
    """Tantivy rewrites only its JSON files, so the others keep the checksums that they had."""
    known = {name: checksum for name, checksum in known.items() if not name.endswith(".json")}
    stamp = {"terms": _RECIPE, "change": asdict(change), "files": _checksums(folder, known)}
    (folder / "stamp.json").write_text(json.dumps(stamp), "ascii")


def _checksums(folder: Path, known: dict[str, int]) -> dict[str, int]:
    """Tantivy trusts its files, and a damaged one can lose matches without any error."""
    files = (file for file in folder.iterdir() if file.name != "stamp.json" and file.suffix != ".lock")
    return {file.name: known.get(file.name) or zlib.crc32(file.read_bytes()) for file in files}
