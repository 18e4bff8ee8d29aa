"""A catalogue in one file, which the processes of one machine share."""

import sqlite3
import zlib
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from sqlalchemy import URL, create_engine, event

from index.catalogue.stores.store import WAIT_SECONDS, CatalogueError

# Of each kind, so that they do not grow in number with the library or the farmers.
_CLAIM_FILES = 256


class SQLite:
    begin_reading = "BEGIN"
    begin_writing = "BEGIN IMMEDIATE"

    def __init__(self, file: Path, options: Mapping[str, Any]) -> None:
        # The folder holds private documents.
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._file = file
        address = URL.create("sqlite", database=str(file))
        self.engine = create_engine(address, connect_args={"timeout": WAIT_SECONDS}, **options)
        event.listen(self.engine, "connect", _configure)

    def opening(self) -> FileLock:
        """A lock to hold while the file is opened.

        Changing a new file to write-ahead logging fails, without waiting, if another process has it.
        """
        return FileLock(self._file.with_suffix(".lock"))

    @contextmanager
    def claiming(self, kind: str, key: str) -> Iterator[bool]:
        name = f"{kind}-{zlib.crc32(key.encode()) % _CLAIM_FILES}.lock"
        lock = FileLock(self._file.parent / "claims" / name, blocking=False)
        with ExitStack() as held:
            with suppress(Timeout):
                held.enter_context(lock)
            yield lock.is_locked

    def erase_deleted(self) -> None:
        with self.engine.connect() as db:
            db.exec_driver_sql("VACUUM")
            if db.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar():
                raise CatalogueError(
                    "The catalogue's log could not be emptied, since something is still reading it."
                )


def _configure(connection: sqlite3.Connection, _record: Any) -> None:
    connection.isolation_level = None  # Transactions begin when we say, not at the first write.
    for pragma in ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON", "secure_delete = ON"):
        connection.execute(f"PRAGMA {pragma}")
