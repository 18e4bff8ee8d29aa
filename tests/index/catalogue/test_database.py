import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import delete, update
from sqlalchemy.exc import IntegrityError

from index.catalogue import schema
from index.catalogue.audit import Act, audit_entries, record
from index.catalogue.database import Catalogue, CatalogueError


def test_the_migrations_make_the_schema(office):
    with office.catalogue.reading() as db:
        assert compare_metadata(MigrationContext.configure(db), schema.metadata) == []


@pytest.mark.parametrize("change", [delete(schema.audit), update(schema.audit).values(why="")])
def test_the_audit_record_cannot_be_changed(office, change):
    with office.catalogue.writing() as db:
        record(db, Act("registrar", office.now()), "withdrawn", why="Wrong")
    with pytest.raises(IntegrityError, match="append-only"), office.catalogue.writing() as db:
        db.execute(change)
    with office.catalogue.reading() as db:
        assert [entry.why for entry in audit_entries(db)] == ["Wrong"]


def test_a_newer_or_damaged_catalogue_is_named(tmp_path):
    catalogue = Catalogue(tmp_path / "newer.sqlite")
    with catalogue.writing() as db:
        db.exec_driver_sql("UPDATE alembic_version SET version_num = 'future'")
    with pytest.raises(CatalogueError, match="newer Sandarbh"):
        Catalogue(tmp_path / "newer.sqlite")
    (tmp_path / "damaged.sqlite").write_text("not a database" * 100)
    with pytest.raises(CatalogueError, match="cannot be used"):
        Catalogue(tmp_path / "damaged.sqlite")
