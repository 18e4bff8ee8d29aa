"""The line as a page for a phone. A cookie stands in for the phone number."""

import secrets
from datetime import timedelta
from typing import Annotated

from fastapi import Depends, Form, HTTPException, Request, UploadFile
from fastapi.responses import HTMLResponse, PlainTextResponse, Response

from app.line.conversation import LONGEST_MESSAGE
from app.line.line import Line, clean
from app.line.message import Message
from app.line.voice.listener import MOST_BYTES
from app.line.web.access import TheLine
from app.translating import N_
from app.web.access import open_router
from app.web.rendering import language_for, render
from index.errors import SandarbhError
from index.language.languages import Language

router = open_router()

PAGE, VOICE = "/farmers", "/farmers/voice"
_COOKIE = "farmer"
_LANGUAGES: dict[str, Language] = {"mr": "mr", "hi": "hi", "en": "en"}


def _open_line(line: TheLine) -> Line:
    if not line.library.is_open():
        raise HTTPException(404)
    return line


def _visitor(request: Request) -> str:
    return request.cookies.get(_COOKIE) or secrets.token_urlsafe()


OpenLine = Annotated[Line, Depends(_open_line)]
Visitor = Annotated[str, Depends(_visitor)]


@router.get(PAGE)
def page(request: Request, line: OpenLine, visitor: Visitor) -> HTMLResponse:
    return _show(request, line, visitor, line.kept_for("web", visitor))


@router.post(PAGE)
def ask(request: Request, line: TheLine, visitor: Visitor, text: Annotated[str, Form()] = "") -> Response:
    try:
        messages = _open_line(line).reply("web", visitor, text, _network_of(request))
        return _show(request, line, visitor, messages, text[:LONGEST_MESSAGE])
    except SandarbhError:
        if urgent := line.emergency("web", visitor, clean(text)):
            return PlainTextResponse(urgent[0].text)  # A page needs the catalogue for its heading.
        raise


@router.post(VOICE)
def speak(request: Request, line: OpenLine, visitor: Visitor, recording: UploadFile) -> HTMLResponse:
    language = _LANGUAGES[language_for(request)]
    if line.is_over_limit("web", visitor, _network_of(request)):
        return _show(request, line, visitor, [line.library.fixed("too_many", language)])
    step = line.hearing(recording.file.read(MOST_BYTES + 1), language)
    return _show(request, line, visitor, line.turn("web", visitor, line.office.now(), step))


@router.get("/m/{token}")
def linked(request: Request, line: TheLine, token: str) -> HTMLResponse:
    """What an SMS in template mode links to."""
    with line.office.catalogue.reading() as db:
        message = line.outbox.linked(db, token)
    if message is None:
        raise HTTPException(404, N_("This link has expired. Please send your question again."))
    return render(request, "line/message.html", sent=message)


def _network_of(request: Request) -> str:
    """A cookie can be thrown away, so the network address has a limit too."""
    return request.client.host if request.client else ""


def _show(
    request: Request, line: Line, visitor: str, messages: list[Message], asked: str = ""
) -> HTMLResponse:
    settings, memory = line.office.settings, line.person("web", visitor).memory
    response = render(
        request,
        "line/farmers.html",
        messages=messages,
        asked=asked,
        more=memory.rest is not None,
        confirming=memory.transcript is not None,
        longest=LONGEST_MESSAGE,
        voice_seconds=settings.voice_seconds if line.listener else 0,
    )
    if any(message.name == "erased" for message in messages):
        response.delete_cookie(_COOKIE, PAGE)
    else:
        age = int(timedelta(days=settings.line_keep_days).total_seconds())
        response.set_cookie(_COOKIE, visitor, age, path=PAGE, secure=settings.https, httponly=True)
    return response
