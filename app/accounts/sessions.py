"""Who is signed in. A session is kept here as well as in its cookie, so that it can be ended."""

import secrets
from datetime import datetime, timedelta

from sqlalchemy import Connection, delete, insert, select

from app.accounts.users import User, find_user
from index.catalogue.schema import sessions
from index.catalogue.tokens import digest

# A working day, so that a counter's computer is not still signed in the next morning.
LIFETIME = timedelta(hours=12)


def begin_session(db: Connection, name: str, now: datetime) -> str:
    key = secrets.token_urlsafe()
    db.execute(delete(sessions).where(sessions.c.ends_at <= now))
    db.execute(insert(sessions).values(digest=digest(key), name=name, ends_at=now + LIFETIME))
    return key


def user_of_session(db: Connection, key: str, now: datetime) -> User | None:
    name = db.scalar(select(sessions.c.name).filter_by(digest=digest(key)).where(sessions.c.ends_at > now))
    return find_user(db, name) if name else None


def end_session(db: Connection, key: str) -> None:
    db.execute(delete(sessions).filter_by(digest=digest(key)))
