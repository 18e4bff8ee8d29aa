"""Gives a route the line."""

from collections.abc import Iterable
from typing import Annotated

from fastapi import APIRouter, Depends, Request

from app.line.line import FarmersLine


async def _line_of(request: Request) -> FarmersLine:
    line: FarmersLine = request.state.line
    return line


TheLine = Annotated[FarmersLine, Depends(_line_of)]


def serving(line: FarmersLine, routers: Iterable[APIRouter]) -> APIRouter:
    """One router over these, whose routes can take `TheLine`."""

    async def attach(request: Request) -> None:
        request.state.line = line

    outer = APIRouter(dependencies=[Depends(attach)])
    for router in routers:
        outer.include_router(router)
    return outer


async def _body_of(request: Request) -> bytes:
    return await request.body()


RawBody = Annotated[bytes, Depends(_body_of)]
