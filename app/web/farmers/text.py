"""POST /text: a message in, and the reply as plain text."""

import asyncio
import json
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import PlainTextResponse
from pydantic import BaseModel, Field, SkipValidation, ValidationError

from app.answer.search_limiter import BusyError
from app.line.intents import is_emergency
from app.line.line import FarmersLine, clean
from app.web.dependencies import Bearer, TheSite, token_holder
from app.web.errors import RETRY_AFTER
from app.web.farmers.dependencies import TheLine
from app.web.site import Site
from index.catalogue.stores.store import CatalogueError

router = APIRouter(tags=["farmers' line"])


class TextRequest(BaseModel, coerce_numbers_to_str=True, str_strip_whitespace=True):
    sender: str = Field(alias="from", min_length=1, max_length=200)
    # Checked below: pydantic refuses half an emoji, which is no reason to turn a question away.
    text: SkipValidation[str]


async def _text(request: Request) -> TextRequest | None:
    try:
        is_json = "json" in request.headers.get("Content-Type", "")
        given = TextRequest.model_validate(
            json.loads(await request.body()) if is_json else dict(await request.form())
        )
    except (ValidationError, ValueError, RecursionError):
        return None
    return given if isinstance(given.text, str) else None


_CONTENT = {"schema": TextRequest.model_json_schema()}
_BODY = {"content": dict.fromkeys(("application/json", "application/x-www-form-urlencoded"), _CONTENT)}


@router.post("/text", openapi_extra={"requestBody": _BODY}, response_class=PlainTextResponse)
async def text(
    given: Annotated[TextRequest | None, Depends(_text)], bearer: Bearer, site: TheSite, line: TheLine
) -> PlainTextResponse:
    """Answers a farmer from the public collections. The status is 429 over the rate limit, 503 when busy."""
    if given and is_emergency(clean(given.text), line.library.glossary):
        # Not on the threads that all other requests share, where it could have to queue.
        return await asyncio.to_thread(_answer, given, bearer, site, line)
    return await run_in_threadpool(_answer, given, bearer, site, line)


def _answer(given: TextRequest | None, bearer: Bearer, site: Site, line: FarmersLine) -> PlainTextResponse:
    try:
        caller = token_holder(bearer, site)
    except CatalogueError:
        # No token can be checked, and the text is no secret.
        if given and (urgent := line.emergency("text", given.sender, clean(given.text))):
            return PlainTextResponse(urgent[0].text)
        raise
    if caller.role != "gateway":
        raise HTTPException(403, "This needs the gateway role.")
    if given is None:
        raise HTTPException(422, 'Send "from" and "text", as form fields or as JSON.')
    try:
        messages = line.reply("text", given.sender, given.text)
    except BusyError:
        excuse = line.fixed_for("trouble", "text", given.sender, clean(given.text))
        return PlainTextResponse(excuse.text, 503, RETRY_AFTER)
    limited = any(message.name == "too_many" for message in messages)
    return PlainTextResponse("\n\n".join(message.text for message in messages), 429 if limited else 200)
