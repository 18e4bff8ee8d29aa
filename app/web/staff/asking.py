"""Asking, a reply by its id, its slip, and marking it."""

from dataclasses import replace
from datetime import date
from functools import partial
from typing import Annotated, Any

from fastapi import Depends, Form, HTTPException, Query, Request
from fastapi.responses import Response
from pydantic import BaseModel

from app.accounts.access import collections_in, scope_for
from app.answer.finder import MAX_QUESTION
from app.answer.log import AskedQuestion, ReplyRecord, latest_replies, load_reply
from app.answer.question.question import Question
from app.answer.service import Answer
from app.learning.marks import Mark, mark_of, mark_reply
from app.standing.staff_notices import mark_notices_read, unread_notices
from app.translating import N_
from app.web.dependencies import (
    Staff,
    TheSite,
    View,
    in_force_for,
    reply_for,
    staff_router,
)
from app.web.forms import Day
from app.web.rendering import redirect, render
from app.web.site import Site
from app.web.staff.highlighting import phrases_of, pieces
from app.web.staff.reply_page import lay_out
from index.catalogue.in_force import Scope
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


def _answer(caller: Staff, site: TheSite, asked: Annotated[Search, Query()]) -> tuple[Search, Answer | None]:
    """A dependency, so that no view of the catalogue is held while the question waits its turn."""
    if not asked.q.strip():
        return asked, None
    scope = asked.within(scope_for(site.services, caller))
    return asked, site.answer_service.ask(AskedQuestion(asked.q, caller.name, scope))


@router.get("/")
def search(
    request: Request,
    caller: Staff,
    site: TheSite,
    searched: Annotated[tuple[Search, Answer | None], Depends(_answer)],
    db: View,
) -> Response:
    asked, answer = searched
    in_force = in_force_for(site, db, caller)
    return render(
        request,
        "pages/search.html",
        asked=asked,
        collections=collections_in(db, scope_for(site.services, caller)),
        in_force=sum(standing.state == "in_force" for standing in in_force.standings.values()),
        notices=unread_notices(db, caller.name, in_force, site.services.now()),
        longest=MAX_QUESTION,
        **(_drawn(site, db, caller, answer.record, answer.question) if answer else {"layout": None}),
    )


@router.post("/notices")
def read_notices(
    request: Request, caller: Staff, site: TheSite, seen: Annotated[list[str], Form()]
) -> Response:
    in_force = site.answer_service.in_force_now(scope_for(site.services, caller))
    mark_notices_read(site.services, caller.name, in_force, seen)
    return redirect(request, "/")


@router.get("/replies")
def find_reply(request: Request, caller: Staff, site: TheSite, db: View, typed: str = "") -> Response:
    try:
        if typed.strip():
            found = reply_for(site, db, caller, load_reply(db, typed))
            return redirect(request, f"/replies/{found.record.fields.id}")
        fault = ""
    except NotFoundError:
        fault = N_("No reply has that id. It has six letters and digits, and never 0, 1, I, L or O.")
    recent = latest_replies(db, caller.name, _RECENT_REPLIES)
    return render(
        request, "pages/replies.html", 404 if fault else 200, typed=typed, fault=fault, recent=recent
    )


@router.get("/replies/{reply_id}")
def show_reply(request: Request, reply_id: str, caller: Staff, site: TheSite, db: View) -> Response:
    return render(request, "pages/reply.html", **_reopened(site, db, caller, reply_id))


@router.get("/replies/{reply_id}/slip")
def slip(request: Request, reply_id: str, caller: Staff, site: TheSite, db: View) -> Response:
    drawn = _reopened(site, db, caller, reply_id)
    if drawn["marked"]:
        drawn["layout"] = drawn["layout"].with_picked(drawn["marked"][1])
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
    db: View,
    verdict: Annotated[Mark, Form()],
    position: Annotated[int | None, Form()] = None,
) -> Response:
    reply = reply_for(site, db, caller, load_reply(db, reply_id))
    mark_reply(site.services, reply, verdict, position, caller.name)
    return redirect(request, f"/replies/{reply.record.fields.id}#mark")


def _reopened(site: Site, db: View, caller: Caller, reply_id: str) -> dict[str, Any]:
    record = load_reply(db, reply_id)
    return _drawn(site, db, caller, record, site.answer_service.finder.understand(record.fields.question))


def _drawn(site: Site, db: View, caller: Caller, record: ReplyRecord, question: Question) -> dict[str, Any]:
    """What pages/quotes.html needs."""
    return {
        "layout": lay_out(reply_for(site, db, caller, record)),
        "pieces": partial(pieces, phrases=phrases_of(question.concepts)),
        "marked": mark_of(db, record.fields.id, caller.name),
    }
