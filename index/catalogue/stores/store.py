"""What the catalogue needs of a database."""

from contextlib import AbstractContextManager
from typing import Protocol

from sqlalchemy import Engine

from index.errors import UnavailableError

# Every write is short, so waiting this long for one means that something is stuck.
WAIT_SECONDS = 30


class CatalogueError(UnavailableError):
    """The catalogue could not be used. This is an outage, never a "not found"."""


class Store(Protocol):
    # Its connections begin no transaction by themselves.
    engine: Engine
    begin_reading: str
    begin_writing: str

    def opening(self) -> AbstractContextManager[object]:
        """Is held while the tables are made or brought up to date."""

    def claiming(self, kind: str, key: str) -> AbstractContextManager[bool]: ...

    def erase_deleted(self) -> None: ...
