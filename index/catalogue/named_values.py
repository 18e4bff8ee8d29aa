"""Small things that every node must have alike, kept by name: the office's own files, and secrets."""

import hashlib
import secrets

from sqlalchemy import Connection, delete, insert, select

from index.catalogue.database import Catalogue
from index.catalogue.schema import named_values

# Begins the name of each glossary, calibration or set of texts that an office has added.
OWN = "own/"
SECRET = "secret/"


def load_value(db: Connection, name: str) -> bytes | None:
    value: bytes | None = db.scalar(select(named_values.c.value).filter_by(name=name))
    return value


def save_value(db: Connection, name: str, value: bytes | None) -> None:
    """None forgets it."""
    db.execute(delete(named_values).filter_by(name=name))
    if value is not None:
        db.execute(
            insert(named_values).values(name=name, digest=hashlib.sha256(value).hexdigest(), value=value)
        )


def shared_secret(catalogue: Catalogue, name: str) -> str:
    """Made by whichever node first asks for it."""
    with catalogue.writing() as db:
        if (secret := load_value(db, SECRET + name)) is None:
            save_value(db, SECRET + name, secret := secrets.token_urlsafe().encode())
        return secret.decode()


def load_office_files(db: Connection) -> dict[str, bytes]:
    rows = db.execute(select(named_values).where(named_values.c.name.startswith(OWN)))
    return dict(sorted((row.name.removeprefix(OWN), row.value) for row in rows))


def office_files_edition(db: Connection) -> dict[str, str]:
    """Changes whenever `load_office_files` does, and is cheap enough to read at every question."""
    return dict(
        db.execute(
            select(named_values.c.name, named_values.c.digest).where(named_values.c.name.startswith(OWN))
        ).all()
    )
