"""Opens the catalogue and hands out transactions."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from filelock import FileLock
from sqlalchemy import URL, Connection, create_engine, event
from sqlalchemy.exc import DatabaseError, IntegrityError

from index.errors import SandarbhError

# Every write is short, so waiting this long for one means that something is stuck.
_WAIT_SECONDS = 30


class CatalogueError(SandarbhError):
    """The catalogue could not be used. This is an outage, never a "not found"."""


class Catalogue:
    def __init__(self, file: Path) -> None:
        # The folder holds private documents and the key that signs logins.
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.engine = create_engine(
            URL.create("sqlite", database=str(file)),
            connect_args={"timeout": _WAIT_SECONDS},
            json_serializer=partial(json.dumps, ensure_ascii=False, separators=(",", ":")),
            max_overflow=-1,
            hide_parameters=True,
        )
        event.listen(self.engine, "connect", _configure)
        with FileLock(file.with_suffix(".lock")), self.writing() as db:
            try:
                command.upgrade(migration_config(db), "head")
            except CommandError as error:
                raise CatalogueError(f"{file} was written by a newer Sandarbh. Upgrade this one.") from error

    def reading(self) -> AbstractContextManager[Connection]:
        """One consistent view, which blocks nobody."""
        return self._transaction("BEGIN")

    def writing(self) -> AbstractContextManager[Connection]:
        """The only writer until it ends, so what it reads stays true until it commits."""
        return self._transaction("BEGIN IMMEDIATE")

    def erase_deleted(self) -> None:
        """Deleted rows linger in free pages and in the write-ahead log until both are written afresh."""
        with closing(self.engine.raw_connection()) as connection:
            cursor = connection.cursor()
            try:
                cursor.execute("VACUUM")
                cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            except sqlite3.Error as error:
                raise CatalogueError(f"The catalogue could not be rewritten: {error}.") from error
            if cursor.fetchall()[0][0]:
                raise CatalogueError(
                    "The catalogue's log could not be emptied, since something is still reading it."
                )

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Connection]:
        try:
            with self.engine.begin() as db:
                db.exec_driver_sql(begin)
                yield db
        except IntegrityError:
            raise
        except DatabaseError as error:
            raise CatalogueError(f"The catalogue cannot be used: {error.orig}.") from error


def migration_config(db: Connection) -> Config:
    config = Config(attributes={"connection": db})
    config.set_main_option("script_location", "index.catalogue:migrations")
    return config


def _configure(connection: sqlite3.Connection, _record: Any) -> None:
    connection.isolation_level = None  # Transactions begin when we say, not at the first write.
    for pragma in ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON", "secure_delete = ON"):
        connection.execute(f"PRAGMA {pragma}")
