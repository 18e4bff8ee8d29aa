"""What a catalogue means, in either database."""

from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from datetime import UTC, datetime

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import delete, update
from sqlalchemy.exc import IntegrityError

from index.catalogue import schema
from index.catalogue.audit import Act, audit_entries, record
from index.catalogue.collections import set_public
from index.catalogue.database import Catalogue
from index.catalogue.documents import (
    UnknownDocumentError,
    documents_by_id,
    load_document,
    load_pages,
    register,
)
from index.catalogue.link_keys import documents_under, set_keys
from index.catalogue.revisions import BEGINNING, changed_since, latest_revision, new_revision, reserve
from index.catalogue.tokens import Caller, issue_token
from index.errors import SandarbhError
from tests.postgres import on_both_databases

pytestmark = on_both_databases

ACT = Act("asha", datetime(2026, 3, 31, 23, 30, tzinfo=UTC))
# Too varied for PostgreSQL to compress into an index.
LONG = "".join(chr(0x4E00 + n * n % 20_000) for n in range(2_000))


@pytest.fixture
def where(tmp_path, database):
    return database or tmp_path / "catalogue.sqlite"


@pytest.fixture
def catalogue(where):
    with closing(Catalogue(where)) as catalogue:
        yield catalogue


def add(db, name):
    return register(db, name, name.encode(), ACT.time).id


def test_the_migrations_make_the_schema(catalogue):
    with catalogue.reading() as db:
        assert compare_metadata(MigrationContext.configure(db), schema.metadata) == []


def test_the_audit_record_cannot_be_changed_and_keeps_its_time(catalogue):
    with catalogue.writing() as db:
        record(db, ACT, "withdrawn", why="चुकीचा दर")
    for change in (delete(schema.audit), update(schema.audit).values(why="")):
        with pytest.raises(IntegrityError, match="append-only"), catalogue.writing() as db:
            db.execute(change)
    with catalogue.reading() as db:
        assert [(entry.why, entry.at) for entry in audit_entries(db)] == [("चुकीचा दर", ACT.time)]


def test_a_reader_keeps_its_view_and_a_failed_write_leaves_nothing(catalogue):
    with catalogue.reading() as view:
        assert latest_revision(view) == BEGINNING
        with catalogue.writing() as db:
            new_revision(db)
        assert latest_revision(view) == BEGINNING
    with pytest.raises(UnknownDocumentError), catalogue.writing() as db:  # noqa: PT012
        new_revision(db)
        load_document(db, 1)
    with catalogue.reading() as db:
        assert latest_revision(db).number == 1


def test_a_change_that_commits_late_is_not_overtaken_and_so_not_missed(catalogue, where):
    def change(other, name):
        with other.writing() as db:
            new_revision(db, passages_of=add(db, name))

    with closing(Catalogue(where)) as other, ThreadPoolExecutor(1) as pool:
        with catalogue.writing() as slow:
            first = add(slow, "slow")
            quick = pool.submit(change, other, "quick")
            assert not wait([quick], 0.3).done
            with other.reading() as db:
                reached = latest_revision(db)
            new_revision(slow, passages_of=first)
        quick.result()
    with catalogue.reading() as db:
        assert [load_document(db, at).file for at in changed_since(db, reached)] == ["slow", "quick"]


def test_writers_at_once_never_get_the_same_number(catalogue):
    def take(_):
        with catalogue.writing() as db:
            return reserve(db, "passages", 1)[0]

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(take, range(40))) == list(range(1, 41))


def test_a_claim_has_one_holder(catalogue, where):
    with closing(Catalogue(where)) as other:
        with catalogue.holding("reading", 1):
            for rival in (catalogue, other, catalogue):
                with rival.claiming("reading", 1) as same, rival.claiming("reading", 2) as another:
                    assert (same, another) == (False, True)
        with other.claiming("reading", 1) as freed:
            assert freed


def test_huge_ids_long_lists_long_keys_and_nul_are_no_outage(catalogue):
    with catalogue.writing() as db:
        at = add(db, "a\0b")
        assert len(load_document(db, at).file) == 3
        assert load_document(db, at).facts.title == "a\0b"
        assert load_pages(db, 2**53, 2**53) == []
        assert list(documents_by_id(db, range(70_000 if catalogue.shared else 30_000))) == [at]
        set_keys(db, at, [LONG], [])
        assert documents_under(db, [LONG, "other"]) == {LONG: {at}}
        with pytest.raises(SandarbhError, match="at most 200"):
            set_public(db, LONG, True, ACT)
        with pytest.raises(SandarbhError, match="at most 200"):
            issue_token(db, Caller(LONG, "officer"), ACT.time)
