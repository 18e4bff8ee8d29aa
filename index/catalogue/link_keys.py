"""Keys under which documents find each other, so that none is ever compared with all the rest."""

from collections import defaultdict
from collections.abc import Iterable

from sqlalchemy import Connection, delete, insert, select

from index.catalogue.schema import document_keys

# SQLite takes at most 32,766 values in one statement.
_KEYS_AT_ONCE = 5_000
# PostgreSQL indexes no value over 2,704 bytes. Keys that begin alike only offer more documents to compare.
_MAX_KEY_LENGTH = 500


def set_keys(db: Connection, document_id: int, held: Iterable[str], sought: Iterable[str]) -> None:
    """Replaces a document's keys.

    A document holds the keys of its own number, title and text, and seeks those of what it cites.
    """
    db.execute(delete(document_keys).filter_by(document_id=document_id))
    rows = [
        {"key": key, "sought": seeks, "document_id": document_id}
        for seeks, keys in ((False, held), (True, sought))
        for key in {key[:_MAX_KEY_LENGTH] for key in keys}
    ]
    db.execute(insert(document_keys), rows)


def documents_under(db: Connection, keys: Iterable[str], *, sought: bool = False) -> dict[str, set[int]]:
    """By key, the documents that hold it, or with `sought` those that seek it."""
    stored = {key: key[:_MAX_KEY_LENGTH] for key in keys}
    found, wanted = defaultdict(set), sorted(set(stored.values()))
    for start in range(0, len(wanted), _KEYS_AT_ONCE):
        among = document_keys.c.key.in_(wanted[start : start + _KEYS_AT_ONCE])
        for row in db.execute(select(document_keys).filter_by(sought=sought).where(among)):
            found[row.key].add(row.document_id)
    return defaultdict(set, {key: found[short] for key, short in stored.items() if short in found})
