"""POST /text: a message in, and the reply as plain text."""

import json
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Request
from fastapi.responses import PlainTextResponse
from pydantic import BaseModel, Field, SkipValidation, ValidationError

from app.line.web.access import TheLine
from app.web.access import TokenHolder

router = APIRouter(tags=["farmers' line"])


class Text(BaseModel, coerce_numbers_to_str=True, str_strip_whitespace=True):
    sender: str = Field(alias="from", min_length=1, max_length=200)
    # Checked below: pydantic refuses half an emoji, which is no reason to turn a question away.
    text: SkipValidation[str]


def _gateway(caller: TokenHolder) -> None:
    if caller.role != "gateway":
        raise HTTPException(403, "This needs the gateway role.")


async def _text(request: Request) -> Text:
    try:
        is_json = "json" in request.headers.get("Content-Type", "")
        given = Text.model_validate(
            json.loads(await request.body()) if is_json else dict(await request.form())
        )
    except (ValidationError, ValueError, RecursionError):
        given = None
    if given is None or not isinstance(given.text, str):
        raise HTTPException(422, 'Send "from" and "text", as form fields or as JSON.')
    return given


_CONTENT = {"schema": Text.model_json_schema()}
_BODY = {"content": dict.fromkeys(("application/json", "application/x-www-form-urlencoded"), _CONTENT)}


@router.post(
    "/text",
    dependencies=[Depends(_gateway)],
    openapi_extra={"requestBody": _BODY},
    response_class=PlainTextResponse,
)
def text(given: Annotated[Text, Depends(_text)], line: TheLine) -> PlainTextResponse:
    """Answers a farmer from the public collections. Over the rate limit, the status is 429."""
    messages = line.reply("text", given.sender, given.text)
    limited = any(message.name == "too_many" for message in messages)
    return PlainTextResponse("\n\n".join(message.text for message in messages), 429 if limited else 200)
