"""The JSON API."""

from dataclasses import replace
from datetime import date
from typing import Any

from fastapi import APIRouter, Request
from fastapi.responses import Response
from pydantic import BaseModel

from app.answer.log import Asking
from app.answer.reply import Reply
from app.listing import Listed, list_documents
from app.web.access import TheSite, TokenHolder, scope_for
from app.web.rendering import render

router = APIRouter(tags=["Asking"])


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
    return site.desk.ask(
        Asking(body.question, caller.name, replace(scope_for(site, caller), as_of=body.as_of))
    )


@router.get("/api/v1/documents")
def documents(caller: TokenHolder, site: TheSite) -> list[Listed]:
    return list_documents(site.office, scope_for(site, caller))


@router.get("/api/docs", include_in_schema=False)
def docs(request: Request) -> Response:
    return render(request, "pages/api_docs.html")
