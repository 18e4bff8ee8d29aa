"""Who is calling, and what they may see."""

import secrets
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from app.accounts.sessions import user_of_session
from app.accounts.users import find_user, plain_name
from app.translating import N_
from app.web.site import Site
from index.catalogue.audit import Act
from index.catalogue.collections import public_collections
from index.catalogue.in_force import InForce, Scope
from index.catalogue.tokens import Caller, digest, holder_of

__all__ = ["Site"]

SESSION_KEY = "key"
_CSRF = "csrf"

Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


class SignInNeededError(Exception):
    pass


def site_of(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


async def _site(request: Request) -> Site:
    """A coroutine, so that it waits for no thread."""
    return site_of(request)


TheSite = Annotated[Site, Depends(_site)]


def token_holder(bearer: Bearer, site: TheSite) -> Caller:
    with site.services.catalogue.reading() as db:
        caller = holder_of(db, digest(bearer.credentials.strip())) if bearer else None
    if caller is None:
        raise HTTPException(401, "A valid bearer token is needed.", {"WWW-Authenticate": "Bearer"})
    return caller


# The API takes no cookie, so another site cannot make a browser call it.
TokenHolder = Annotated[Caller, Depends(token_holder)]


def _administrator(caller: TokenHolder) -> Caller:
    if caller.role != "admin":
        raise HTTPException(403, "This needs the admin role.")
    return caller


def signed_in(request: Request) -> Caller | None:
    site = site_of(request)
    with site.services.catalogue.reading() as db:
        user = user_of_session(db, request.session.get(SESSION_KEY, ""), site.services.now())
    return Caller(user.name, user.role) if user else None


def _staff(request: Request) -> Caller:
    if caller := signed_in(request):
        return caller
    raise SignInNeededError


Staff = Annotated[Caller, Depends(_staff)]


def _admin_user(caller: Staff) -> Caller:
    if caller.role != "admin":
        raise HTTPException(403, N_("Only an administrator can open this page."))
    return caller


def _visitor(request: Request, bearer: Bearer, site: TheSite) -> Caller:
    return token_holder(bearer, site) if bearer else _staff(request)


Administrator = Annotated[Caller, Depends(_administrator)]
AdminUser = Annotated[Caller, Depends(_admin_user)]
# A user or a token: either may open the page behind a quote.
Visitor = Annotated[Caller, Depends(_visitor)]


def csrf_token(request: Request) -> str:
    token: str = request.session.setdefault(_CSRF, secrets.token_urlsafe())
    return token


async def _check_csrf(request: Request) -> None:
    if request.method not in ("GET", "HEAD"):
        given = (await request.form()).get(_CSRF)
        if not (
            isinstance(given, str) and secrets.compare_digest(digest(given), digest(csrf_token(request)))
        ):
            raise HTTPException(403, N_("The form has expired. Go back, reload the page and try again."))


def open_router() -> APIRouter:
    """For pages that anyone may open. Like the two below, it refuses a form without its CSRF token."""
    return APIRouter(include_in_schema=False, dependencies=[Depends(_check_csrf)])


def staff_router() -> APIRouter:
    return APIRouter(include_in_schema=False, dependencies=[Depends(_staff), Depends(_check_csrf)])


def admin_router() -> APIRouter:
    guards = [Depends(_admin_user), Depends(_check_csrf)]
    return APIRouter(prefix="/admin", include_in_schema=False, dependencies=guards)


def collections_for(site: Site, caller: Caller) -> frozenset[str] | None:
    """None means all of them. An officer's token that bears a user's name has that user's limits."""
    if caller.role == "admin":
        return None
    with site.services.catalogue.reading() as db:
        if caller.role == "gateway":
            return public_collections(db)
        user = find_user(db, plain_name(caller.name))
    return user.collections if user else None


def scope_for(site: Site, caller: Caller) -> Scope:
    """Whatever a gateway is given may reach a farmer."""
    return Scope(collections=collections_for(site, caller), for_farmers=caller.role == "gateway")


def in_force_for(site: Site, caller: Caller) -> InForce:
    scope = scope_for(site, caller)
    with site.services.catalogue.reading() as db:
        return site.answer_service.in_force(db, scope)


def act_of(site: Site, caller: Caller) -> Act:
    return Act(caller.name, site.services.now())
