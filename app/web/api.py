"""The JSON API."""

from datetime import date
from typing import Annotated, Any

from fastapi import APIRouter, Path
from pydantic import BaseModel

from app.answer.log import Asking
from app.answer.reply import Reply
from app.listing import Listed, list_documents
from app.web import standing_api
from app.web.access import TheSite, TokenHolder, collections_for
from index.catalogue.standing import Scope

router = APIRouter()
router.include_router(standing_api.router)

DocumentId = Annotated[int, Path(ge=1, lt=2**31)]


class Question(BaseModel):
    question: str
    as_of: date | None = None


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
