"""The log of replies: who was told what, from which passages, on which models."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from pydantic_core import to_jsonable_python
from sqlalchemy import Connection, insert, select

from app.answer.outcome import Quote
from app.answer.reply import Reply, SentQuote
from index.catalogue.in_force import Scope
from index.catalogue.schema import quotations, replies

# Ids are read out over the phone, so none of these can be taken for another.
_ID_ALPHABET = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"
_ID_LENGTH = 6


@dataclass(frozen=True)
class AskedQuestion:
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
    asking: AskedQuestion,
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
            "sent": _not_in_passage(sent, quote),
            "start": quote.start,
            "end": quote.end,
            "answered": position < len(reply.quotes),
        }
        for position, (quote, sent) in enumerate(zip(shown, [*reply.quotes, *reply.passages], strict=True))
    ]
    if rows:
        db.execute(insert(quotations), rows)


def in_passage(quote: Quote) -> dict[str, Any]:
    """The fields of a quote that need no second copy in the log, since a passage never changes."""
    passage = quote.source.passage
    return {"text": quote.text, "context": passage.context, "cells": to_jsonable_python(passage.cells)}


def _not_in_passage(sent: SentQuote, quote: Quote) -> dict[str, Any]:
    kept = in_passage(quote)
    return {
        name: value for name, value in sent.model_dump(mode="json").items() if kept.get(name, ...) != value
    }
