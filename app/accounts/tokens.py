"""Giving out and revoking API tokens, and finding who holds one."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Row, select

from app.services import Services
from app.translating import N_
from index.catalogue.schema import tokens
from index.catalogue.tokens import Caller, digest, holder_of, issue_token, revoke_token
from index.errors import InvalidRequestError


def give_token(services: Services, holder: Caller, by: str, *, replacing: bool) -> str:
    """Returns a new token, which is never shown again. Without `replacing`, the name must have none."""
    with services.acting(by) as (db, act):
        if not replacing and any(token.name == holder.name for token in list_tokens(db)):
            raise InvalidRequestError(N_("That name has a token already. Revoke it first."))
        return issue_token(db, holder, act.time, by)


def end_token(services: Services, name: str, by: str) -> bool:
    """Revokes a name's token, and says whether it had one."""
    with services.acting(by) as (db, act):
        return revoke_token(db, name, act)


def list_tokens(db: Connection) -> Sequence[Row[Any]]:
    return db.execute(select(tokens).order_by(tokens.c.name)).all()


def caller_with_token(services: Services, token: str) -> Caller | None:
    with services.catalogue.reading() as db:
        return holder_of(db, digest(token.strip()))
