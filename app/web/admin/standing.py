"""Withdrawals, the bans that lists propose, and the links between documents."""

from typing import Annotated, Literal

from fastapi import Form, Query, Request
from fastapi.responses import Response
from sqlalchemy import Connection, func, select

from app.standing import link_decisions, withdrawing
from app.standing.recipients import recipients_of_link
from app.translating import N_
from app.web.access import AdminUser, TheSite, act_of, admin_router
from app.web.api.standing import TargetBody
from app.web.forms import Field, Id, Screen, Screenful
from app.web.rendering import came_from, redirect, render
from index.catalogue.documents import documents_by_id, load_document
from index.catalogue.links import LinkState, load_links
from index.catalogue.schema import documents, links, passages, withheld
from index.catalogue.stores.store import CatalogueError
from index.catalogue.withdrawals import WithdrawalState
from index.errors import SandarbhError

router = admin_router()


class TargetForm(TargetBody):
    csrf: str = ""

    def target(self) -> withdrawing.Target:
        return withdrawing.Target(
            self.document_id, self.page, self.passage_id, self.product, self.crop or None
        )


def proposed_links(db: Connection) -> int:
    return len(load_links(db, links.c.state == "proposed"))


@router.get("/withdrawals")
def list_withdrawals(
    request: Request, site: TheSite, state: WithdrawalState = "holding", screen: Screen = 1
) -> Response:
    with site.services.catalogue.reading() as db:
        found = withdrawing.list_withdrawals(db, state, site.services.today())
        proposed = len(withdrawing.list_withdrawals(db, "proposed", site.services.today()))
        reach = _passages_reached(db) if state == "proposed" else {}
    # Most banned products have no dose in the library, and those can wait.
    ordered = sorted(found, key=lambda one: -reach.get(one.id, 0)) if state == "proposed" else found[::-1]
    screenful = Screenful.of(request, ordered, screen)
    return render(
        request,
        "pages/admin/withdrawals.html",
        state=state,
        screenful=screenful,
        proposed=proposed,
        reach=reach,
    )


@router.get("/withdrawals/new")
def preview(request: Request, site: TheSite, given: Annotated[TargetForm, Query()]) -> Response:
    try:
        with site.services.catalogue.reading() as db:
            reach = withdrawing.preview(db, given.target())
            document = load_document(db, given.document_id) if given.document_id else None
    except CatalogueError:
        raise
    except SandarbhError as error:
        return redirect(request, "/admin/withdrawals", str(error), fault=True)
    return render(request, "pages/admin/withdraw.html", target=given.target(), document=document, reach=reach)


@router.post("/withdrawals/new")
def withdraw(
    request: Request, caller: AdminUser, site: TheSite, given: Annotated[TargetForm, Form()]
) -> Response:
    with site.services.catalogue.writing() as db:
        made = withdrawing.withdraw(db, given.target(), given.reason, act_of(site, caller))
    return redirect(
        request, f"/admin/withdrawals/{made.id}", N_("Withdrawn. It is in no answer from now on.")
    )


@router.get("/withdrawals/{withdrawal_id}")
def show_withdrawal(request: Request, withdrawal_id: Id, site: TheSite) -> Response:
    with site.services.catalogue.reading() as db:
        state = withdrawing.find_withdrawal(db, withdrawal_id).state
        alike = withdrawing.list_withdrawals(db, state, site.services.today())
        reach = withdrawing.affected_by_withdrawal(db, withdrawal_id)
    for withdrawal in (one for one in alike if one.id == withdrawal_id):
        return render(request, "pages/admin/withdrawal.html", withdrawal=withdrawal, reach=reach)
    return redirect(
        request, "/admin/withdrawals", N_("The ban list that proposed this is no longer in force.")
    )


@router.post("/withdrawals/{withdrawal_id}")
def decide_withdrawal(
    request: Request,
    withdrawal_id: Id,
    caller: AdminUser,
    site: TheSite,
    decision: Annotated[Literal["reinstate", "confirm", "dismiss"], Form()],
    reason: Field = "",
) -> Response:
    with site.services.catalogue.writing() as db:
        if decision == "reinstate":
            withdrawing.lift(db, withdrawal_id, reason, act_of(site, caller))
        else:
            withdrawing.decide_ban(db, withdrawal_id, decision == "confirm", reason, act_of(site, caller))
    return redirect(request, f"/admin/withdrawals/{withdrawal_id}", N_("Saved."))


@router.get("/links")
def list_links(
    request: Request, site: TheSite, state: LinkState | None = None, screen: Screen = 1
) -> Response:
    with site.services.catalogue.reading() as db:
        state = state or ("proposed" if proposed_links(db) else "found")
        screenful = Screenful.of(request, link_decisions.list_links(db, state=state)[::-1], screen)
        named = documents_by_id(
            db, (at for link in screenful.rows for at in (link.later_id, link.earlier_id))
        )
    return render(request, "pages/admin/links.html", state=state, screenful=screenful, named=named)


@router.get("/links/{link_id}")
def show_link(request: Request, link_id: Id, site: TheSite) -> Response:
    with site.services.catalogue.reading() as db:
        link = link_decisions.find_link(db, link_id)
        named, told = documents_by_id(db, link.ends), recipients_of_link(db, link)
    return render(request, "pages/admin/link.html", link=link, named=named, told=told)


@router.post("/links/{link_id}")
def decide_link(
    request: Request,
    link_id: Id,
    caller: AdminUser,
    site: TheSite,
    decision: Annotated[Literal["confirm", "undo"], Form()],
) -> Response:
    with site.services.catalogue.writing() as db:
        link_decisions.decide_link(db, link_id, decision == "confirm", "", act_of(site, caller))
    return redirect(request, came_from(request), N_("Saved."))


def _passages_reached(db: Connection) -> dict[int, int]:
    """By withdrawal, in the documents' current readings."""
    counted = select(withheld.c.withdrawal_id, func.count()).select_from(
        withheld.join(passages).join(documents)
    )
    current = counted.where(passages.c.id >= documents.c.first_passage).group_by(withheld.c.withdrawal_id)
    return dict(db.execute(current).all())
