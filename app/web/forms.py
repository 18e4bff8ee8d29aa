"""The kinds of value that pages take from their addresses and forms, and long lists cut into screens."""

from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Annotated, Generic, TypeVar

from fastapi import Depends, Form, Path, Query, Request
from pydantic import BeforeValidator, StringConstraints
from starlette.datastructures import FormData

T = TypeVar("T")

PER_SCREEN = 50
# The largest number that the catalogue and JavaScript both hold exactly.
_MAX_NUMBER = 2**53

Id = Annotated[int, Path(ge=1, lt=_MAX_NUMBER)]
Number = Annotated[int, Query(ge=0, lt=_MAX_NUMBER)]
Screen = Annotated[int, Query(ge=1, lt=2**31)]
Field = Annotated[str, StringConstraints(strip_whitespace=True), Form(max_length=1000)]
Password = Annotated[str, Form(max_length=1000)]
Ticked = Annotated[bool, Form()]
# A browser sends a date that was left blank as an empty string.
Day = Annotated[date | None, BeforeValidator(lambda typed: typed or None)]


@dataclass(frozen=True)
class Screenful(Generic[T]):
    rows: Sequence[T]
    first: int
    total: int
    # The addresses of the screens on either side.
    previous: str | None
    next: str | None

    @classmethod
    def of(cls, request: Request, rows: Sequence[T], screen: int) -> "Screenful[T]":
        def address(number: int) -> str:
            return f"?{request.url.include_query_params(screen=number).query}"

        start = (screen - 1) * PER_SCREEN
        return cls(
            rows[start : start + PER_SCREEN],
            start + 1,
            len(rows),
            address(screen - 1) if screen > 1 else None,
            address(screen + 1) if start + PER_SCREEN < len(rows) else None,
        )


async def _form(request: Request) -> AsyncIterator[FormData]:
    """The form, read only once the caller is known. FastAPI would take in a declared file before that."""
    async with request.form() as form:
        yield form


SentForm = Annotated[FormData, Depends(_form)]
