"""The JSON API."""

from datetime import date
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Path
from pydantic import BaseModel, StringConstraints
from sqlalchemy import Connection

from app.answer.log import Asking
from app.answer.reply import Reply
from app.listing import Listed, list_documents
from app.web.access import Administrator, TheSite, TokenHolder, collections_for
from index.catalogue import withdrawals
from index.catalogue.documents import documents_by_id
from index.catalogue.standing import Scope

router = APIRouter()

DocumentId = Annotated[int, Path(ge=1, lt=2**31)]


class Question(BaseModel):
    question: str
    as_of: date | None = None


class Withdrawal(BaseModel):
    reason: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=1000)]


@router.get("/healthz")
def health(site: TheSite) -> dict[str, Any]:
    site.office.indexes.current()  # Fails, with a 503, when the catalogue or an index cannot be used.
    finder = site.desk.finder
    reader = finder.reader
    state = reader.state if reader else "off"
    return {
        "status": "ok" if state in ("ready", "off") else "degraded",
        "reader": {"state": state}
        | ({"faults": reader.faults, "last_fault": reader.last_fault} if reader else {}),
        "calibration": finder.basis().get("calibration"),
    }


@router.post("/api/v1/ask")
def ask(body: Question, caller: TokenHolder, site: TheSite) -> Reply:
    return site.desk.ask(Asking(body.question, caller.name, Scope(body.as_of, collections_for(site, caller))))


@router.get("/api/v1/documents")
def documents(caller: TokenHolder, site: TheSite) -> list[Listed]:
    return list_documents(site.office, Scope(collections=collections_for(site, caller)))


@router.post("/api/v1/documents/{document_id}/withdraw")
def withdraw(
    document_id: DocumentId, body: Withdrawal, caller: Administrator, site: TheSite
) -> dict[str, Any]:
    with site.office.catalogue.writing() as db:
        _must_exist(db, document_id)
        withdrawals.withdraw(db, document_id, body.reason, caller.name, site.office.now())
    return {"id": document_id, "withdrawn": True}


@router.post("/api/v1/documents/{document_id}/reinstate")
def reinstate(document_id: DocumentId, caller: Administrator, site: TheSite) -> dict[str, Any]:
    with site.office.catalogue.writing() as db:
        _must_exist(db, document_id)
        withdrawals.reinstate(db, document_id, caller.name, site.office.now())
    return {"id": document_id, "withdrawn": False}


def _must_exist(db: Connection, document_id: int) -> None:
    if not documents_by_id(db, [document_id]):
        raise HTTPException(404, "There is no such document.")
