"""Copies of a library to measure on: its documents, without its people, their questions or its gateways."""

import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock
from sqlalchemy import delete, insert, select, update

from app.office import Office
from app.settings import Settings
from index.catalogue import schema
from index.catalogue.kept import OWN, keep, own_files
from index.catalogue.passages import count_published
from index.errors import SandarbhError

# Any other setting could lead a copy to the office's database, or to its farmers.
KEPT_SETTINGS = (
    *("models", "embedder", "reranker", "reader", "reader_mode", "reader_seconds", "threads"),
    *("vector_index", "probes", "time_zone", "page_seconds", "read_megabytes", "searches", "most_waiting"),
)
_TABLES = (
    *(schema.counters, schema.documents, schema.pages, schema.passages, schema.collections),
    *(schema.memberships, schema.withdrawals, schema.withheld, schema.advice, schema.links),
    *(schema.amended, schema.traits, schema.document_keys, schema.changes),
)
_ROWS_AT_ONCE = 2_000


def office_at(folder: Path, like: Settings, **changed: object) -> Office:
    kept = {name: getattr(like, name) for name in KEPT_SETTINGS}
    # Unlike the constructor, this takes nothing from the environment.
    return Office(Settings.model_construct(**{**kept, **changed, "data": folder.absolute()}))


@contextmanager
def empty_office(like: Settings) -> Iterator[Office]:
    with TemporaryDirectory(prefix="sandarbh-") as folder:
        office = office_at(Path(folder), like)
        with closing(office.catalogue):
            yield office


@contextmanager
def scratch_copy(office: Office) -> Iterator[Office]:
    with empty_office(office.settings) as copy:
        copy_library(office, copy)
        yield copy


def copy_library(office: Office, copy: Office) -> None:
    """The copy takes any file for a new one, so that the library's own files can be uploaded to it."""
    source, target = office.settings.data, copy.settings.data
    # Before the catalogue, so that the indexes are not ahead of it.
    with FileLock(source / "index.lock"):
        if (source / "index").is_dir():
            shutil.copytree(source / "index", target / "index")
    with office.catalogue.reading() as theirs, copy.catalogue.writing() as ours:
        if not count_published(theirs):
            raise SandarbhError("The library is empty. Add documents first.")
        for table in _TABLES:
            ours.execute(delete(table))
            for rows in theirs.execute(select(table)).mappings().partitions(_ROWS_AT_ONCE):
                ours.execute(insert(table), [dict(row) for row in rows])
        for name, content in own_files(theirs).items():
            keep(ours, OWN + name, content)
        ours.execute(update(schema.documents).values(sha256="copy of " + schema.documents.c.sha256))
    copy.indexes.current()
