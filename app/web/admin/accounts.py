"""Users, tokens and collections: who may ask, and from what."""

from typing import Annotated

from fastapi import Form, Request
from fastapi.responses import Response

from app.accounts import users
from app.translating import N_
from app.web.access import AdminUser, TheSite, act_of, admin_router
from app.web.forms import Field
from app.web.rendering import redirect, render
from app.web.signing_in import Password
from app.web.site import Site
from index.catalogue import schema
from index.catalogue.collections import collection_sizes, public_collections, set_public
from index.catalogue.tokens import Caller, Role, issue_token, revoke_token
from index.errors import NotFoundError, SandarbhError

router = admin_router()

Ticked = Annotated[bool, Form()]
Names = Annotated[list[str], Form(default_factory=list)]
ChosenRole = Annotated[users.UserRole, Form()]


@router.get("/users")
def list_users(request: Request, site: TheSite) -> Response:
    with site.services.catalogue.reading() as db:
        listed, collections = users.list_users(db), collection_sizes(db)
    return render(request, "pages/admin/users.html", users=listed, collections=collections)


@router.post("/users")
def add_user(
    request: Request,
    caller: AdminUser,
    site: TheSite,
    role: ChosenRole,
    collection: Names,
    name: Field = "",
    password: Password = "",
) -> Response:
    user = users.User(users.plain_name(name), role, frozenset(collection) or None)
    hashed = users.hash_password(password)
    with site.services.catalogue.writing() as db:
        users.add_user(db, user, hashed, act_of(site, caller))
    return redirect(request, "/admin/users", N_("Saved."))


@router.get("/users/{name}")
def show_user(request: Request, name: str, site: TheSite) -> Response:
    with site.services.catalogue.reading() as db:
        person, collections = users.find_user(db, name), collection_sizes(db)
    if person is None:
        raise NotFoundError(N_("There is no such user."))
    return render(request, "pages/admin/user.html", person=person, collections=collections)


@router.post("/users/{name}")
def change_user(
    request: Request,
    name: str,
    caller: AdminUser,
    site: TheSite,
    role: ChosenRole,
    collection: Names,
    active: Ticked = False,
    password: Password = "",
) -> Response:
    hashed, act = password and users.hash_password(password), act_of(site, caller)
    with site.services.catalogue.writing() as db:
        users.change_user(db, users.User(name, role, frozenset(collection) or None, active), act)
        if hashed:
            users.set_password(db, name, hashed, act)
    return redirect(request, "/admin/users", N_("Saved."))


@router.get("/tokens")
def list_tokens(request: Request, site: TheSite) -> Response:
    return _tokens_page(request, site, None)


@router.post("/tokens")
def add_token(
    request: Request, caller: AdminUser, site: TheSite, role: Annotated[Role, Form()], name: Field = ""
) -> Response:
    with site.services.catalogue.writing() as db:
        if db.execute(schema.tokens.select().filter_by(name=name)).first():
            raise SandarbhError(N_("That name has a token already. Revoke it first."))
        token = issue_token(db, Caller(name, role), site.services.now(), caller.name)
    return _tokens_page(request, site, token)


@router.post("/tokens/revoke")
def revoke(request: Request, caller: AdminUser, site: TheSite, name: Annotated[str, Form()]) -> Response:
    with site.services.catalogue.writing() as db:
        revoke_token(db, name, act_of(site, caller))
    return redirect(request, "/admin/tokens", N_("The token no longer works."))


@router.get("/collections")
def list_collections(request: Request, site: TheSite) -> Response:
    with site.services.catalogue.reading() as db:
        sizes, public = collection_sizes(db), public_collections(db)
    return render(request, "pages/admin/collections.html", sizes=sizes, public=public)


@router.post("/collections")
def set_collection(
    request: Request,
    caller: AdminUser,
    site: TheSite,
    name: Field = "",
    public: Ticked = False,
    new: Ticked = False,
) -> Response:
    with site.services.catalogue.writing() as db:
        if new and name in collection_sizes(db):
            raise SandarbhError(N_("There is already a collection with that name."))
        set_public(db, name, public, act_of(site, caller))
    return redirect(request, "/admin/collections", N_("Saved."))


def _tokens_page(request: Request, site: Site, token: str | None) -> Response:
    with site.services.catalogue.reading() as db:
        listed = db.execute(schema.tokens.select().order_by("name")).all()
    return render(request, "pages/admin/tokens.html", tokens=listed, token=token)
