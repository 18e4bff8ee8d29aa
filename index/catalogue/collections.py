"""Collections, which decide who may be answered from a document."""

from sqlalchemy import Connection, insert, select, update

from index.catalogue.changes import record_change
from index.catalogue.schema import collections, memberships
from index.errors import SandarbhError

DEFAULT_COLLECTION = "main"


def add_to_collection(db: Connection, document_id: int, name: str) -> None:
    _ensure(db, name)
    if not db.execute(select(memberships).filter_by(document_id=document_id, collection=name)).first():
        db.execute(insert(memberships).values(document_id=document_id, collection=name))
        record_change(db)


def set_public(db: Connection, name: str, public: bool) -> None:
    _ensure(db, name)
    db.execute(update(collections).filter_by(name=name).values(public=public))
    record_change(db)


def public_collections(db: Connection) -> frozenset[str]:
    return frozenset(db.scalars(select(collections.c.name).where(collections.c.public)))


def _ensure(db: Connection, name: str) -> None:
    if not name.strip():
        raise SandarbhError("A collection needs a name.")
    if not db.execute(select(collections).filter_by(name=name)).first():
        db.execute(insert(collections).values(name=name))
