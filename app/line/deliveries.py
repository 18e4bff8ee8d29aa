"""Keeps the log of replies true to what went out, since a phone gets a long reply only a part at a time."""

from itertools import takewhile

from sqlalchemy import Connection, select, update

from app.answer.outcome import Quote
from app.line.message import Message
from index.catalogue.passages import passages_by_id
from index.catalogue.schema import quotations


def take_quotes(db: Connection, reply_id: str) -> list[Quote]:
    """A logged reply's quotes. From here on none counts as told until `mark_told`."""
    ours = (quotations.c.reply_id == reply_id, quotations.c.answered)
    rows = db.execute(select(quotations).where(*ours).order_by(quotations.c.position)).all()
    db.execute(update(quotations).where(*ours).values(answered=False))
    stored = passages_by_id(db, (row.passage_id for row in rows))
    kept = takewhile(lambda row: row.passage_id in stored, rows)
    return [Quote(stored[row.passage_id], row.start, row.end) for row in kept]


def mark_told(db: Connection, message: Message) -> None:
    if positions := [item.position for item in message.items]:
        sent = (quotations.c.reply_id == message.reply_id, quotations.c.position.in_(positions))
        db.execute(update(quotations).where(*sent).values(answered=True))
