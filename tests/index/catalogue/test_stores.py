"""What can go wrong in only one of the databases."""

import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from index.catalogue.database import Catalogue
from index.catalogue.revisions import latest_revision, new_revision
from index.catalogue.stores.store import CatalogueError
from tests.postgres import PASSWORD


def test_a_newer_or_damaged_file_is_named(tmp_path):
    with closing(Catalogue(tmp_path / "newer.sqlite")) as catalogue, catalogue.writing() as db:
        db.exec_driver_sql("UPDATE alembic_version SET version_num = 'future'")
    with pytest.raises(CatalogueError, match="newer Sandarbh"):
        Catalogue(tmp_path / "newer.sqlite")
    (tmp_path / "damaged.sqlite").write_text("not a database" * 100)
    with pytest.raises(CatalogueError, match="cannot be used"):
        Catalogue(tmp_path / "damaged.sqlite")


def test_nodes_that_start_together_make_the_tables_once_and_an_outdated_one_is_refused(postgres):
    address = postgres.new_database()
    with ThreadPoolExecutor(3) as pool:
        opened = list(pool.map(Catalogue, [address] * 3))
    for number, catalogue in enumerate(opened, 1):
        with closing(catalogue), catalogue.writing() as db:
            new_revision(db)
            assert latest_revision(db).number == number

    with closing(Catalogue(address)) as catalogue, catalogue.writing() as db:
        db.exec_driver_sql("UPDATE alembic_version SET version_num = 'future'")
    with pytest.raises(CatalogueError, match="newer Sandarbh"):
        Catalogue(address)


@pytest.mark.parametrize(
    ("right", "slip", "cause"),
    [
        (PASSWORD, f"{PASSWORD}x", "password authentication failed"),
        ("/sandarbh?", "/absent?", "does not exist"),
        ("&port=5432", "&port=5432&colour=red", "invalid connection option"),
        ("postgresql:", "mysql:", "must have the form"),
        ("postgresql://", "", "must have the form"),
        ("@/", "/", "must have the form"),
        (PASSWORD, f"x@{PASSWORD}", "%40"),
    ],
)
def test_a_wrong_address_is_explained_without_its_password(postgres, right, slip, cause):
    with pytest.raises(CatalogueError, match=cause) as raised:
        Catalogue(postgres.address("sandarbh").replace(right, slip))
    assert PASSWORD not in "".join(traceback.format_exception(raised.value))


def test_a_database_that_cannot_hold_marathi_is_refused(postgres):
    with pytest.raises(CatalogueError, match="encoding is LATIN1"):
        Catalogue(postgres.new_database("TEMPLATE template0 ENCODING 'LATIN1'"))
