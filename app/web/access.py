"""Who is calling, and what they may see."""

from dataclasses import dataclass, field
from secrets import token_urlsafe
from typing import Annotated

from fastapi import Depends, HTTPException, Request

from app.answer.desk import Desk
from app.office import Office
from index.catalogue.collections import public_collections
from index.catalogue.tokens import Caller, digest, holder_of

SESSION_KEY = "token"


@dataclass
class Site:
    office: Office
    desk: Desk
    # Printed at start-up for whoever runs the server, and good for one sign-in.
    first_code: str | None = field(default_factory=token_urlsafe)


class SignInNeededError(Exception):
    pass


def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


TheSite = Annotated[Site, Depends(_site)]


def _token_holder(request: Request, site: TheSite) -> Caller:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    with site.office.catalogue.reading() as db:
        caller = holder_of(db, digest(token.strip())) if scheme.lower() == "bearer" else None
    if caller is None:
        raise HTTPException(401, "A valid bearer token is needed.", {"WWW-Authenticate": "Bearer"})
    return caller


# The API takes no cookie, so another site cannot make a browser call it.
TokenHolder = Annotated[Caller, Depends(_token_holder)]


def _administrator(caller: TokenHolder) -> Caller:
    if caller.role != "admin":
        raise HTTPException(403, "This needs the admin role.")
    return caller


def _visitor(request: Request, site: TheSite) -> Caller:
    if "Authorization" in request.headers:
        return _token_holder(request, site)
    with site.office.catalogue.reading() as db:
        caller = holder_of(db, request.session.get(SESSION_KEY, ""))
    if caller is None:
        raise SignInNeededError
    return caller


Administrator = Annotated[Caller, Depends(_administrator)]
Visitor = Annotated[Caller, Depends(_visitor)]


def collections_for(site: Site, caller: Caller) -> frozenset[str] | None:
    """None means all of them."""
    if caller.role != "gateway":
        return None
    with site.office.catalogue.reading() as db:
        return public_collections(db)
