"""Slows down the guessing of passwords. The counts are in the catalogue, so they hold across nodes."""

from datetime import datetime, timedelta

from sqlalchemy import Connection, delete, insert, or_, select

from index.catalogue.database import Catalogue
from index.catalogue.schema import sign_in_attempts as attempts
from index.catalogue.tokens import digest

WINDOW = timedelta(minutes=15)
# The first is the lowest, so that someone guessing elsewhere does not lock a user out at once.
_MAX_FOR_NAME_AT_ADDRESS = 5
_MAX_FOR_NAME = 20
# A whole office may share one address.
_MAX_FOR_ADDRESS = 50
# A password is sometimes typed as the name, so too little of its hash is kept to find it by.
_HEX_DIGITS = 4


def admits(catalogue: Catalogue, name: str, address: str, now: datetime) -> bool:
    """Counts an attempt to sign in, and says whether it may go ahead.

    An attempt counts as failed until it is forgiven, so that many at once gain nothing.
    """
    with catalogue.reading() as db:  # First without the writers' lock, which a flood would otherwise hold.
        if _is_too_many(db, name, address, now):
            return False
    with catalogue.writing() as db:
        if _is_too_many(db, name, address, now):
            return False
        db.execute(delete(attempts).where(attempts.c.made_at <= now - WINDOW))
        db.execute(insert(attempts).values(made_at=now, name=_short_hash(name), address=address))
        return True


def forgive(db: Connection, name: str) -> None:
    """Forgets a name's failed attempts."""
    db.execute(delete(attempts).filter_by(name=_short_hash(name)))


def _is_too_many(db: Connection, name: str, address: str, now: datetime) -> bool:
    same = (attempts.c.name == _short_hash(name), attempts.c.address == address)
    recent = db.execute(select(*same).where(or_(*same), attempts.c.made_at > now - WINDOW)).all()
    return (
        sum(map(all, recent)) >= _MAX_FOR_NAME_AT_ADDRESS
        or sum(row[0] for row in recent) >= _MAX_FOR_NAME
        or sum(row[1] for row in recent) >= _MAX_FOR_ADDRESS
    )


def _short_hash(name: str) -> str:
    return digest(name)[:_HEX_DIGITS]
