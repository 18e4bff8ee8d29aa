"""Asking, a reply by its id, its slip, and marking it."""

from dataclasses import replace
from datetime import date
from functools import partial
from typing import Annotated, Any, Literal

from fastapi import Form, HTTPException, Query, Request
from fastapi.responses import Response
from pydantic import BaseModel

from app.answer.finder import MAX_QUESTION
from app.answer.log import AskedQuestion
from app.learning.marks import mark_of, mark_reply
from app.standing.staff_notices import mark_read, unread_notices
from app.translating import N_
from app.web.access import Staff, TheSite, act_of, collections_for, in_force_for, scope_for, staff_router
from app.web.forms import Day
from app.web.rendering import redirect, render
from app.web.site import Site
from app.web.staff.highlighting import phrases_of, pieces
from app.web.staff.reply_page import lay_out, visible_reply
from index.catalogue.collections import collection_sizes
from index.catalogue.in_force import Scope
from index.catalogue.schema import replies
from index.catalogue.tokens import Caller
from index.errors import NotFoundError

router = staff_router()

_RECENT_REPLIES = 15


class Search(BaseModel):
    q: str = ""
    collection: str = ""
    issued_from: Day = None
    issued_to: Day = None
    as_of: Day = None

    @property
    def narrowed(self) -> bool:
        return bool(self.collection or self.issued_from or self.issued_to)

    def within(self, scope: Scope) -> Scope:
        if self.collection:
            chosen = frozenset({self.collection})
            scope = replace(
                scope, collections=chosen if scope.collections is None else chosen & scope.collections
            )
        if self.issued_from or self.issued_to:
            scope = replace(scope, issued=(self.issued_from or date.min, self.issued_to or date.max))
        return replace(scope, as_of=self.as_of)


@router.get("/")
def search(request: Request, caller: Staff, site: TheSite, asked: Annotated[Search, Query()]) -> Response:
    answer: dict[str, Any] = {"layout": None}
    if asked.q.strip():
        reply = site.answer_service.ask(
            AskedQuestion(asked.q, caller.name, asked.within(scope_for(site, caller)))
        )
        answer = _drawn(site, caller, reply.id)
    in_force = in_force_for(site, caller)
    with site.services.catalogue.reading() as db:
        notices = unread_notices(db, caller.name, in_force, site.services.now())
    return render(
        request,
        "pages/search.html",
        asked=asked,
        collections=collections_open_to(site, caller),
        in_force=sum(standing.state == "in_force" for standing in in_force.standings.values()),
        notices=notices,
        longest=MAX_QUESTION,
        **answer,
    )


@router.post("/notices")
def read_notices(
    request: Request, caller: Staff, site: TheSite, seen: Annotated[list[str], Form()]
) -> Response:
    in_force = in_force_for(site, caller)
    with site.services.catalogue.writing() as db:
        for notice in unread_notices(db, caller.name, in_force, site.services.now()):
            if notice.key in seen:
                mark_read(db, notice)
    return redirect(request, "/")


@router.get("/replies")
def find_reply(request: Request, caller: Staff, site: TheSite, typed: str = "") -> Response:
    try:
        if typed.strip():
            return redirect(request, f"/replies/{visible_reply(site, caller, typed).id}")
        fault = ""
    except NotFoundError:
        fault = N_("No reply has that id. It has six letters and digits, and never 0, 1, I, L or O.")
    latest = replies.select().filter_by(asker=caller.name).order_by(replies.c.made_at.desc())
    with site.services.catalogue.reading() as db:
        recent = db.execute(latest.limit(_RECENT_REPLIES)).all()
    return render(
        request, "pages/replies.html", 404 if fault else 200, typed=typed, fault=fault, recent=recent
    )


@router.get("/replies/{reply_id}")
def show_reply(request: Request, reply_id: str, caller: Staff, site: TheSite) -> Response:
    return render(request, "pages/reply.html", **_drawn(site, caller, reply_id))


@router.get("/replies/{reply_id}/slip")
def slip(request: Request, reply_id: str, caller: Staff, site: TheSite) -> Response:
    drawn = _drawn(site, caller, reply_id)
    if not drawn["layout"].quotes:
        raise HTTPException(404, N_("That reply has no answer to print."))
    if any(quote.withdrawn for quote in drawn["layout"].quotes):
        raise HTTPException(410, N_("That answer has been withdrawn, so it cannot be printed. Ask again."))
    return render(request, "pages/slip.html", now=site.services.now(), **drawn)


@router.post("/replies/{reply_id}/mark")
def mark(
    request: Request,
    reply_id: str,
    caller: Staff,
    site: TheSite,
    verdict: Annotated[Literal["right", "wrong", "picked", "absent"], Form()],
    position: Annotated[int | None, Form()] = None,
) -> Response:
    layout = lay_out(site, caller, reply_id)
    if verdict == "right" and layout.leading:
        position = layout.leading[0].position
    elif verdict != "picked":
        position = None
    if verdict in ("right", "picked") and position not in [
        s.position for s in (*layout.quotes, *layout.nearest)
    ]:
        raise HTTPException(422, N_("That passage is not part of the reply."))
    with site.services.catalogue.writing() as db:
        mark_reply(db, layout.reply.id, verdict, position, act_of(site, caller))
    return redirect(request, f"/replies/{layout.reply.id}#mark")


def collections_open_to(site: Site, caller: Caller) -> list[str]:
    allowed = collections_for(site, caller)
    with site.services.catalogue.reading() as db:
        return [name for name in collection_sizes(db) if allowed is None or name in allowed]


def _drawn(site: Site, caller: Caller, reply_id: str) -> dict[str, Any]:
    layout, finder = lay_out(site, caller, reply_id), site.answer_service.finder
    scoped_search = finder.scoped_search(in_force_for(site, caller))
    phrases = phrases_of(finder.understand(layout.reply.question, scoped_search).concepts)
    with site.services.catalogue.reading() as db:
        marked = mark_of(db, layout.reply.id, caller.name)
    return {"layout": layout, "pieces": partial(pieces, phrases=phrases), "marked": marked}
