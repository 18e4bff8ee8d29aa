"""The log of replies: who was told what, from which passages, on which models."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, insert, select

from app.answer.outcome import Quote
from app.answer.reply import Reply
from index.catalogue.schema import quotations, replies
from index.catalogue.standing import Scope

# Ids are read out over the phone, so none of these can be taken for another.
_ID_ALPHABET = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"
_ID_LENGTH = 6


@dataclass(frozen=True)
class Asking:
    question: str
    asker: str
    scope: Scope


def new_reply_id(db: Connection) -> str:
    while True:
        drawn = "".join(secrets.choice(_ID_ALPHABET) for _ in range(_ID_LENGTH))
        if not db.execute(select(replies.c.id).filter_by(id=drawn)).first():
            return drawn


def log_reply(
    db: Connection,
    asking: Asking,
    reply: Reply,
    shown: Sequence[Quote],
    basis: Mapping[str, str | None],
    now: datetime,
) -> None:
    """`shown` is the reply's quotes followed by its passages."""
    db.execute(
        insert(replies).values(
            id=reply.id,
            made_at=now,
            asker=asking.asker,
            question=asking.question,
            as_of=asking.scope.as_of,
            status=reply.status,
            message=reply.message,
            confidence=reply.confidence,
            basis=dict(basis),
        )
    )
    rows = [
        {
            "reply_id": reply.id,
            "position": position,
            "passage_id": quote.source.id,
            "start": quote.start,
            "end": quote.end,
            "answered": position < len(reply.quotes),
        }
        for position, quote in enumerate(shown)
    ]
    if rows:
        db.execute(insert(quotations), rows)
