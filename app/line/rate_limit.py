"""Limits how often one sender is answered, whichever nodes the messages reach."""

from datetime import datetime, timedelta

from sqlalchemy import Connection, delete, insert, select

from index.catalogue.schema import tallies

PERIOD = timedelta(hours=1)


def is_flooding(db: Connection, sender: str, max_messages: int, now: datetime) -> bool:
    """Whether a sender is over the limit already. This only reads, so a flood holds up no writer."""
    this_hour = select(tallies.c.messages).filter_by(sender=sender).where(tallies.c.since > now - PERIOD)
    return (db.scalar(this_hour) or 0) > max_messages


def count_message(db: Connection, sender: str, max_messages: int, now: datetime) -> int:
    """Counts a message, and returns by how many it is over the limit. Erasure starts no new count."""
    forget_tallies(db, now)
    counted = db.execute(delete(tallies).filter_by(sender=sender).returning(tallies)).first()
    since, messages = (counted.since, counted.messages + 1) if counted else (now, 1)
    db.execute(insert(tallies).values(sender=sender, since=since, messages=messages))
    return max(0, messages - max_messages)


def forget_tallies(db: Connection, now: datetime) -> None:
    db.execute(delete(tallies).where(tallies.c.since <= now - PERIOD))
