"""Limits how often one sender is answered, whichever nodes the messages reach."""

from datetime import datetime, timedelta

from sqlalchemy import Connection, delete, insert, select

from index.catalogue.schema import tallies

PERIOD = timedelta(hours=1)


def is_flooding(db: Connection, sender: str, most: int, now: datetime) -> bool:
    """Already over the limit. This only reads, so a flood need not wait for or hold up any writer."""
    this_hour = select(tallies.c.messages).filter_by(sender=sender).where(tallies.c.since > now - PERIOD)
    return (db.scalar(this_hour) or 0) > most


def count_message(db: Connection, sender: str, most: int, now: datetime) -> int:
    """0 while it is within the limit, 1 for the first that is not, and so on. Erasure starts no new count."""
    forget_tallies(db, now)
    counted = db.execute(delete(tallies).filter_by(sender=sender).returning(tallies)).first()
    since, messages = (counted.since, counted.messages + 1) if counted else (now, 1)
    db.execute(insert(tallies).values(sender=sender, since=since, messages=messages))
    return max(0, messages - most)


def forget_tallies(db: Connection, now: datetime) -> None:
    db.execute(delete(tallies).where(tallies.c.since <= now - PERIOD))
