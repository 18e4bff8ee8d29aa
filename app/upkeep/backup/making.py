"""Makes a backup from one view of the catalogue, which keeps nobody waiting."""

from pathlib import Path

from alembic import command
from filelock import FileLock
from sqlalchemy import Connection, func, select

from app.services import Services
from app.upkeep.backup.file import BackupError, new_backup
from index.catalogue.copying import copy_catalogue
from index.catalogue.database import migration_config
from index.catalogue.schema import audit, documents, people


def back_up(services: Services, file: Path) -> int:
    """Writes the whole catalogue to a file, and returns how many documents it holds."""
    catalogue = services.catalogue
    # Two backups under one name would write to the same unfinished file.
    with FileLock(services.settings.data / "backup.lock"), catalogue.reading() as db:
        # A scheduled job that lacks the office's settings must not put an empty backup over a good one.
        if not holds_data(db):
            raise BackupError(
                "The catalogue is empty, so there is nothing to back up. "
                "Check SANDARBH_DATA and SANDARBH_DATABASE_URL."
            )
        with new_backup(file) as backup:
            command.upgrade(migration_config(backup), "head")
            copy_catalogue(db, backup)
        return count_documents(db)


def holds_data(db: Connection) -> bool:
    """Whether the catalogue has been used.

    Users, tokens and whatever else an administrator sets leave an entry in the audit record.
    """
    return any(db.execute(select(table).limit(1)).first() for table in (documents, audit, people))


def count_documents(db: Connection) -> int:
    return db.scalar(select(func.count()).select_from(documents)) or 0
