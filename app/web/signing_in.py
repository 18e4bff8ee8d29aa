"""Signing in with a token, or with the link printed at start-up."""

import re
import secrets
from typing import Annotated

from fastapi import APIRouter, Form, Request
from fastapi.responses import RedirectResponse, Response

from app.web.access import SESSION_KEY, TheSite
from app.web.rendering import render
from index.catalogue.tokens import Caller, digest, holder_of, issue_token

router = APIRouter(include_in_schema=False)

_CONSOLE = Caller("start-up link", "officer")
_LOCAL_PATH = re.compile(r"/(?![/\\])[!-~]*")


@router.get("/login")
def form(request: Request, site: TheSite, code: str = "", then: str = "/") -> Response:
    if code and site.first_code and secrets.compare_digest(code.encode(), site.first_code.encode()):
        site.first_code = None
        with site.office.catalogue.writing() as db:
            request.session[SESSION_KEY] = digest(issue_token(db, _CONSOLE, site.office.now()))
    if code and request.session:
        return RedirectResponse("/", 303)
    fault = "That link has been used. Sign in with a token." if code else ""
    return render(request, "login.html", then=then, fault=fault)


@router.post("/login")
def sign_in(
    request: Request, site: TheSite, token: Annotated[str, Form()] = "", then: Annotated[str, Form()] = "/"
) -> Response:
    with site.office.catalogue.reading() as db:
        if not holder_of(db, known_as := digest(token.strip())):
            return render(request, "login.html", 401, then=then, fault="That token is not valid.")
    request.session[SESSION_KEY] = known_as
    return RedirectResponse(then if _LOCAL_PATH.fullmatch(then) else "/", 303)


@router.post("/logout")
def sign_out(request: Request) -> Response:
    request.session.clear()
    return RedirectResponse("/login", 303)
