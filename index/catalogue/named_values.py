"""Small things that every node must have alike, kept by name, such as secrets."""

import hashlib
import secrets

from sqlalchemy import Connection, delete, insert, select

from index.catalogue.database import Catalogue
from index.catalogue.schema import named_values

SECRET = "secret/"


def load_value(db: Connection, name: str) -> bytes | None:
    value: bytes | None = db.scalar(select(named_values.c.value).filter_by(name=name))
    return value


def save_value(db: Connection, name: str, value: bytes | None) -> None:
    """Stores it in place of any of that name. None deletes it."""
    db.execute(delete(named_values).filter_by(name=name))
    if value is not None:
        db.execute(
            insert(named_values).values(name=name, digest=hashlib.sha256(value).hexdigest(), value=value)
        )


def shared_secret(catalogue: Catalogue, name: str) -> str:
    """The secret of this name, made by whichever node first asks for it."""
    with catalogue.writing() as db:
        secret = load_value(db, SECRET + name)
        if secret is None:
            secret = secrets.token_urlsafe().encode()
            save_value(db, SECRET + name, secret)
        return secret.decode()
