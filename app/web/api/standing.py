"""The part of the JSON API that changes standing and looks into the records."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any, Literal

from fastapi import APIRouter, HTTPException
from fastapi.responses import Response
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints

from app.library.purging import Purged, purge
from app.library.reading import embed_again, read_again
from app.library.sheet import FACTS, corrections_from
from app.standing import link_decisions, withdrawing
from app.standing.audit_export import audit_csv
from app.standing.link_decisions import ListedLink
from app.standing.recipients import LoggedReply, Recipient, recipients_of_link
from app.standing.withdrawing import Affected, ListedPassage, ListedWithdrawal, Target
from app.web.access import Administrator, TheSite, TokenHolder, act_of
from app.web.forms import Id
from app.web.staff.reply_page import visible_reply
from index.catalogue.audit import AuditEntry, audit_entries
from index.catalogue.documents import load_document
from index.catalogue.links import LinkKind, LinkState
from index.catalogue.passages import passages_of
from index.catalogue.stores.store import CatalogueError
from index.catalogue.withdrawals import WithdrawalState
from index.errors import NotFoundError, SandarbhError

router = APIRouter(prefix="/api/v1", tags=["Standing and records"])

PositiveId = Annotated[int, Field(ge=1, lt=2**53)]
ShortText = Annotated[str, StringConstraints(strip_whitespace=True, max_length=1000)]
Reason = Annotated[ShortText, StringConstraints(min_length=1)]


class StrictBody(BaseModel):
    # A misspelt "page" must not withdraw the whole document.
    model_config = ConfigDict(extra="forbid")


class OptionalReason(StrictBody):
    reason: ShortText = ""


class RequiredReason(StrictBody):
    reason: Reason


class TargetBody(OptionalReason):
    document_id: PositiveId | None = None
    page: PositiveId | None = None
    passage_id: PositiveId | None = None
    product: ShortText | None = None
    crop: ShortText | None = None

    def target(self) -> Target:
        return Target(**self.model_dump(exclude={"reason"}))


class NewLink(OptionalReason):
    later_id: PositiveId
    kind: LinkKind
    earlier_id: PositiveId


def _known_facts(facts: dict[str, str]) -> dict[str, str]:
    if unknown := facts.keys() - FACTS:
        raise ValueError(f"'{min(unknown)}' is not one of {', '.join(FACTS)}")
    return facts


class Correction(OptionalReason):
    facts: Annotated[dict[str, ShortText], AfterValidator(_known_facts)]


@contextmanager
def _refusals() -> Iterator[None]:
    """Tells the caller's mistakes from an outage, which stays a 503."""
    try:
        yield
    except CatalogueError:
        raise
    except SandarbhError as error:
        raise HTTPException(404 if isinstance(error, NotFoundError) else 422, str(error)) from error


@router.post("/documents/{document_id}/withdraw")
def withdraw_document(
    document_id: Id, body: RequiredReason, caller: Administrator, site: TheSite
) -> dict[str, Any]:
    made = withdraw(TargetBody(document_id=document_id, reason=body.reason), caller, site)
    return {"id": document_id, "withdrawn": True, "withdrawal": made.id}


@router.post("/documents/{document_id}/reinstate")
def reinstate_document(
    document_id: Id, caller: Administrator, site: TheSite, body: OptionalReason | None = None
) -> dict[str, Any]:
    with _refusals(), site.services.catalogue.writing() as db:
        withdrawing.reinstate_target(
            db, Target(document_id), body.reason if body else "", act_of(site, caller)
        )
    return {"id": document_id, "withdrawn": False}


@router.get("/documents/{document_id}/passages")
def passages(document_id: Id, _: Administrator, site: TheSite) -> list[ListedPassage]:
    with _refusals(), site.services.catalogue.reading() as db:
        return [ListedPassage.of(stored) for stored in passages_of(db, load_document(db, document_id))]


@router.post("/documents/{document_id}/correct")
def correct(document_id: Id, body: Correction, caller: Administrator, site: TheSite) -> dict[str, Any]:
    with _refusals(), site.services.catalogue.writing() as db:
        given = corrections_from(body.facts)
        retitled = link_decisions.correct_facts(db, document_id, given, body.reason, act_of(site, caller))
    embed_again(site.services, retitled)
    return {"id": document_id, "corrected": given}


@router.post("/documents/{document_id}/reread")
def reread(document_id: Id, caller: Administrator, site: TheSite) -> dict[str, Any]:
    with _refusals(), site.services.catalogue.reading() as db:
        document = load_document(db, document_id)
    ((_, cause),) = read_again(site.services, [document], caller.name)
    if cause:
        raise HTTPException(422, cause)
    return {"id": document_id, "read": True}


@router.post("/documents/{document_id}/purge")
def purge_document(document_id: Id, body: RequiredReason, caller: Administrator, site: TheSite) -> Purged:
    with _refusals():
        return purge(site.services, document_id, body.reason, caller.name)


@router.get("/withdrawals")
def withdrawals(
    _: Administrator, site: TheSite, state: WithdrawalState = "holding"
) -> list[ListedWithdrawal]:
    with site.services.catalogue.reading() as db:
        return withdrawing.list_withdrawals(db, state, site.services.today())


@router.post("/withdrawals/preview")
def preview(body: TargetBody, _: Administrator, site: TheSite) -> Affected:
    with _refusals(), site.services.catalogue.reading() as db:
        return withdrawing.preview(db, body.target())


@router.post("/withdrawals")
def withdraw(body: TargetBody, caller: Administrator, site: TheSite) -> ListedWithdrawal:
    with _refusals(), site.services.catalogue.writing() as db:
        return withdrawing.withdraw(db, body.target(), body.reason, act_of(site, caller))


@router.get("/withdrawals/{withdrawal_id}")
def reach(withdrawal_id: Id, _: Administrator, site: TheSite) -> Affected:
    with _refusals(), site.services.catalogue.reading() as db:
        return withdrawing.affected_by_withdrawal(db, withdrawal_id)


@router.post("/withdrawals/{withdrawal_id}/{decision}")
def decide_withdrawal(
    withdrawal_id: Id,
    decision: Literal["reinstate", "confirm", "dismiss"],
    caller: Administrator,
    site: TheSite,
    body: OptionalReason | None = None,
) -> ListedWithdrawal:
    reason, act = body.reason if body else "", act_of(site, caller)
    with _refusals(), site.services.catalogue.writing() as db:
        if decision == "reinstate":
            return withdrawing.lift(db, withdrawal_id, reason, act)
        return withdrawing.decide_ban(db, withdrawal_id, decision == "confirm", reason, act)


@router.get("/links")
def links(
    _: Administrator, site: TheSite, document_id: PositiveId | None = None, state: LinkState | None = None
) -> list[ListedLink]:
    with site.services.catalogue.reading() as db:
        return link_decisions.list_links(db, document_id, state)


@router.post("/links")
def link(body: NewLink, caller: Administrator, site: TheSite) -> ListedLink:
    with _refusals(), site.services.catalogue.writing() as db:
        return link_decisions.make_link(
            db, body.later_id, body.kind, body.earlier_id, body.reason, act_of(site, caller)
        )


@router.get("/links/{link_id}/told")
def told(link_id: Id, _: Administrator, site: TheSite) -> list[Recipient]:
    with _refusals(), site.services.catalogue.reading() as db:
        return recipients_of_link(db, link_decisions.find_link(db, link_id))


@router.post("/links/{link_id}/{decision}")
def decide_link(
    link_id: Id,
    decision: Literal["confirm", "undo"],
    caller: Administrator,
    site: TheSite,
    body: OptionalReason | None = None,
) -> ListedLink:
    with _refusals(), site.services.catalogue.writing() as db:
        return link_decisions.decide_link(
            db, link_id, decision == "confirm", body.reason if body else "", act_of(site, caller)
        )


@router.get("/replies/{reply_id}")
def reply(reply_id: str, caller: TokenHolder, site: TheSite) -> LoggedReply:
    if caller.role == "gateway":
        raise HTTPException(403, "This needs the officer or admin role.")
    with _refusals():
        return visible_reply(site, caller, reply_id)


@router.get("/audit")
def audit(_: Administrator, site: TheSite, document_id: PositiveId | None = None) -> list[AuditEntry]:
    with site.services.catalogue.reading() as db:
        return audit_entries(db, document_id)


@router.get("/audit.csv")
def audit_sheet(caller: Administrator, site: TheSite) -> Response:
    content = audit_csv(audit(caller, site), site.services.settings.time_zone)
    return Response(
        content, media_type="text/csv", headers={"Content-Disposition": "attachment; filename=audit.csv"}
    )
