"""The line as a page for a phone. A cookie stands in for the phone number."""

import secrets
from datetime import timedelta
from typing import Annotated

from fastapi import Depends, Form, HTTPException, Request, UploadFile
from fastapi.responses import HTMLResponse, PlainTextResponse, Response

from app.line.conversation import MAX_MESSAGE
from app.line.line import FarmersLine, clean
from app.line.message import Message
from app.line.voice.listener import MAX_BYTES
from app.translating import N_
from app.web.dependencies import View, network_of, open_router
from app.web.farmers.dependencies import TheLine
from app.web.rendering import language_for, render
from index.errors import SandarbhError
from index.language.languages import Language

router = open_router()

PAGE, VOICE = "/farmers", "/farmers/voice"
_COOKIE = "farmer"
_LANGUAGES: dict[str, Language] = {"mr": "mr", "hi": "hi", "en": "en"}


def _open_line(line: TheLine) -> FarmersLine:
    if not line.library.is_open():
        raise HTTPException(404)
    return line


def _visitor(request: Request) -> str:
    return request.cookies.get(_COOKIE) or secrets.token_urlsafe()


OpenLine = Annotated[FarmersLine, Depends(_open_line)]
FarmerCookie = Annotated[str, Depends(_visitor)]


@router.get(PAGE)
def page(request: Request, line: OpenLine, visitor: FarmerCookie) -> HTMLResponse:
    return _show(request, line, visitor, line.held_for("web", visitor))


@router.post(PAGE)
def ask(
    request: Request, line: TheLine, visitor: FarmerCookie, text: Annotated[str, Form()] = ""
) -> Response:
    try:
        messages = _open_line(line).reply("web", visitor, text, network_of(request))
        return _show(request, line, visitor, messages, text[:MAX_MESSAGE])
    except SandarbhError:
        if urgent := line.emergency("web", visitor, clean(text)):
            return PlainTextResponse(urgent[0].text)  # A page needs the catalogue for its heading.
        raise


@router.post(VOICE)
def speak(request: Request, line: OpenLine, visitor: FarmerCookie, recording: UploadFile) -> HTMLResponse:
    language = _LANGUAGES[language_for(request)]
    if line.is_over_limit("web", visitor, network_of(request)):
        return _show(request, line, visitor, [line.library.fixed("too_many", language)])
    step = line.hearing(recording.file.read(MAX_BYTES + 1), language)
    return _show(request, line, visitor, line.turn("web", visitor, line.services.now(), step))


@router.get("/m/{token}")
def linked(request: Request, line: TheLine, token: str, db: View) -> HTMLResponse:
    """What an SMS in template mode links to."""
    message = line.outbox.linked(db, token)
    if message is None:
        raise HTTPException(404, N_("This link has expired. Please send your question again."))
    return render(request, "line/message.html", sent=message)


def _show(
    request: Request, line: FarmersLine, visitor: str, messages: list[Message], asked: str = ""
) -> HTMLResponse:
    settings, memory = line.services.settings, line.person("web", visitor).memory
    response = render(
        request,
        "line/farmers.html",
        messages=messages,
        asked=asked,
        more=memory.rest is not None,
        confirming=memory.transcript is not None,
        longest=MAX_MESSAGE,
        voice_seconds=settings.voice_seconds if line.listener else 0,
    )
    if any(message.name == "erased" for message in messages):
        response.delete_cookie(_COOKIE, PAGE)
    else:
        age = int(timedelta(days=settings.line_keep_days).total_seconds())
        response.set_cookie(_COOKIE, visitor, age, path=PAGE, secure=settings.https, httponly=True)
    return response
