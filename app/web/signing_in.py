"""The first administrator, signing in and out, passwords, and the choice of language."""

import secrets
import threading
from typing import Annotated

from fastapi import Form, HTTPException, Request
from fastapi.responses import Response

from app.accounts import throttle, users
from app.accounts.letterhead import Letterhead, load_letterhead, save_letterhead
from app.accounts.sessions import begin_session, end_session
from app.translating import LANGUAGES, N_
from app.web.access import SESSION_KEY, Staff, TheSite, act_of, open_router
from app.web.forms import Field
from app.web.rendering import LANGUAGE_COOKIE, language_for, redirect, render
from app.web.site import Site
from index.catalogue.audit import Act
from index.catalogue.collections import public_collections
from index.catalogue.tokens import digest
from index.errors import SandarbhError

router = open_router()

Password = Annotated[str, Form(max_length=1000)]
_YEAR_SECONDS = 365 * 24 * 3600
# Each check of a password takes 64 MB.
_CHECKING = threading.Semaphore(2)


@router.get("/setup")
def setup_form(request: Request, site: TheSite, code: str = "") -> Response:
    _check_first_code(site, code)
    return render(request, "pages/setup.html", code=code, name="", office="", fault="")


@router.post("/setup")
def set_up(
    request: Request,
    site: TheSite,
    code: Field = "",
    office_name: Annotated[Field, Form(alias="office")] = "",
    name: Field = "",
    password: Password = "",
    again: Password = "",
) -> Response:
    _check_first_code(site, code)
    user = users.User(users.plain_name(name), "admin")
    try:
        hashed = _new_password(password, again)
        with site.services.catalogue.writing() as db:
            _check_first_code(site, code)  # Again, now that nobody else can write.
            users.add_user(db, user, hashed, Act(user.name, site.services.now()))
            save_letterhead(db, Letterhead({language_for(request): office_name}, None))
    except SandarbhError as error:
        return render(
            request, "pages/setup.html", 422, code=code, name=name, office=office_name, fault=str(error)
        )
    _begin(request, site, user.name)
    return redirect(request, "/", N_("Your account is ready."))


@router.get("/login")
def login_form(request: Request, site: TheSite, then: str = "/") -> Response:
    with site.services.catalogue.reading() as db:
        fresh, public = not users.has_administrator(db), bool(public_collections(db))
    fault = N_("There is no administrator yet. Open the link that Sandarbh printed when it started.")
    return render(
        request, "pages/login.html", then=then, name="", fault=fault if fresh else "", public=public
    )


@router.post("/login")
def sign_in(
    request: Request,
    site: TheSite,
    name: Field = "",
    password: Password = "",
    then: Annotated[str, Form()] = "/",
) -> Response:
    if refusal := _refusal(request, site, users.plain_name(name), password):
        return render(
            request, "pages/login.html", refusal[0], then=then, name=name, fault=refusal[1], public=False
        )
    _begin(request, site, users.plain_name(name))
    return redirect(request, then)


@router.post("/logout")
def sign_out(request: Request, site: TheSite) -> Response:
    with site.services.catalogue.writing() as db:
        end_session(db, request.session.get(SESSION_KEY, ""))
    request.session.clear()
    return redirect(request, "/login")


@router.get("/account")
def account(request: Request, _: Staff) -> Response:
    return render(request, "pages/account.html")


@router.post("/account")
def change_password(
    request: Request,
    caller: Staff,
    site: TheSite,
    current: Password = "",
    password: Password = "",
    again: Password = "",
) -> Response:
    if refusal := _refusal(request, site, caller.name, current):
        raise SandarbhError(refusal[1])
    hashed = _new_password(password, again)
    with site.services.catalogue.writing() as db:
        users.set_password(db, caller.name, hashed, act_of(site, caller))
    _begin(request, site, caller.name)
    return redirect(request, "/", N_("The password has been changed."))


@router.get("/language/{code}")
def choose_language(request: Request, code: str, then: str = "/") -> Response:
    if code not in LANGUAGES:
        raise HTTPException(404)
    response = redirect(request, then)
    response.set_cookie(LANGUAGE_COOKIE, code, _YEAR_SECONDS, httponly=True)
    return response


@router.get("/emblem.png")
def emblem(site: TheSite) -> Response:
    with site.services.catalogue.reading() as db:
        if picture := load_letterhead(db).emblem:
            return Response(picture, media_type="image/png")
    raise HTTPException(404)


def _check_first_code(site: Site, code: str) -> None:
    with site.services.catalogue.reading() as db:
        if users.has_administrator(db) or not secrets.compare_digest(digest(code), digest(site.first_code)):
            raise HTTPException(403, N_("This link is wrong, or has been used."))


def _new_password(password: str, again: str) -> str:
    if password != again:
        raise SandarbhError(N_("The two passwords are not the same."))
    return users.hash_password(password)


def _refusal(request: Request, site: Site, name: str, password: str) -> tuple[int, str] | None:
    address = request.client.host if request.client else ""
    if not throttle.admits(site.services.catalogue, name, address, site.services.now()):
        return 429, N_("Too many wrong attempts. Try again in 15 minutes.")
    with _CHECKING:
        if not users.password_fits(site.services.catalogue, name, password):
            return 401, N_("The user name or the password is wrong.")
    with site.services.catalogue.writing() as db:
        throttle.forgive(db, name)
    return None


def _begin(request: Request, site: Site, name: str) -> None:
    request.session.clear()
    with site.services.catalogue.writing() as db:
        request.session[SESSION_KEY] = begin_session(db, name, site.services.now())
