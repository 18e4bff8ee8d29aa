"""Messages from gateways, which are stored and acknowledged at once, and answered afterwards."""

from datetime import datetime, timedelta
from functools import partial

from pydantic import BaseModel
from sqlalchemy import Connection, insert, select, update

from app.line.line import Line, Step, clean
from app.line.message import Channel
from app.line.talk import mentions
from app.line.voice.listener import MOST_BYTES
from index.catalogue.line import inbox

# Longer than any search or transcription, so a message is taken up again only after a fault or a crash.
_RETRY = timedelta(minutes=3)
_ATTEMPTS = 3


class Received(BaseModel):
    channel: Channel
    address: str
    at: datetime
    text: str = ""
    media_id: str = ""
    # A picture, a sticker or a place.
    unreadable: bool = False


def receive(line: Line, message_id: str, received: Received) -> None:
    """Once for each id, however often the gateway repeats it."""
    channel, address, now = received.channel, received.address, line.office.now()
    receipt, text = line.vault.hash(channel, message_id), clean(received.text)
    received = received.model_copy(update={"text": text, "at": min(received.at, now)})
    at_once = line.emergency(channel, address, text)
    with line.office.catalogue.writing() as db:
        if db.execute(select(inbox.c.id).filter_by(receipt=receipt)).first():
            return
        person = line.people.heard_from(db, channel, address, received.at)
        excess = line.excess(channel, address, text)
        wanted = not excess and (not at_once or mentions("schemes", text))
        # Each message costs the office money, so a flood is told only once.
        if excess == 1 and not at_once:
            at_once = [line.fixed_for("too_many", channel, address, text)]
        for message in at_once:
            line.outbox.put(db, person, message)
        row = {"receipt": receipt, "person": person.id, "received_at": now, "spoken": bool(received.media_id)}
        work = {"due_at": now, "sealed": line.vault.seal(received)} if wanted else {}
        db.execute(insert(inbox).values(**row, **work, attempts=0))
    line.stir()


def answer_next(line: Line, *, spoken: bool) -> bool:
    """False when nothing is due. Recordings are taken apart from text, which would wait behind them."""
    now = line.office.now()
    first = select(inbox).filter_by(spoken=spoken).where(inbox.c.due_at <= now).order_by("id").limit(1)
    with line.office.catalogue.reading() as db:
        if not db.execute(first).first():
            return False
    with line.office.catalogue.writing() as db:
        if (row := db.execute(first).first()) is None:
            return False
        db.execute(update(inbox).filter_by(id=row.id).values(attempts=row.attempts + 1, due_at=now + _RETRY))
    received = line.vault.open(row.sealed, Received)
    step = line.saying("trouble") if row.attempts >= _ATTEMPTS else _step(line, received)
    line.turn(received.channel, received.address, received.at, step, partial(_finish, row.id))
    return True


def _step(line: Line, received: Received) -> Step:
    if received.media_id and line.whatsapp and line.listener:
        recording = line.whatsapp.recording(received.media_id, MOST_BYTES)
        return line.hearing(recording, line.person(received.channel, received.address).language)
    if received.media_id or received.unreadable:
        return line.saying("text_only")
    return line.reading(received.text)


def _finish(message_id: int, db: Connection) -> None:
    db.execute(update(inbox).filter_by(id=message_id).values(due_at=None, sealed=None))
