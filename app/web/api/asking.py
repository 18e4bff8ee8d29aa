"""The part of the JSON API that asks and lists, and the health check."""

from dataclasses import replace
from datetime import date
from typing import Any

from fastapi import APIRouter, Request
from fastapi.responses import Response
from pydantic import BaseModel

from app.accounts.access import scope_for
from app.answer.log import AskedQuestion
from app.answer.reply import Reply
from app.library.listing import ListedDocument, list_documents
from app.web.dependencies import TheSite, TokenHolder
from app.web.rendering import render

router = APIRouter(tags=["Asking"])


class AskRequest(BaseModel):
    question: str
    as_of: date | None = None


@router.get("/healthz")
def health(site: TheSite) -> dict[str, Any]:
    site.services.indexes.current()  # Fails, with a 503, when the catalogue or an index cannot be used.
    finder = site.answer_service.finder
    language_model = finder.language_model
    state = language_model.state if language_model else "off"
    faults = (
        {"faults": language_model.faults, "last_fault": language_model.last_fault} if language_model else {}
    )
    return {
        "status": "ok" if state in ("ready", "off") else "degraded",
        "reader": {"state": state, **faults},
        "calibration": finder.basis().get("calibration"),
    }


@router.post("/api/v1/ask")
def ask(body: AskRequest, caller: TokenHolder, site: TheSite) -> Reply:
    scope = replace(scope_for(site.services, caller), as_of=body.as_of)
    return site.answer_service.ask(AskedQuestion(body.question, caller.name, scope)).reply


@router.get("/api/v1/documents")
def documents(caller: TokenHolder, site: TheSite) -> list[ListedDocument]:
    return list_documents(site.services, scope_for(site.services, caller))


@router.get("/api/docs", include_in_schema=False)
def docs(request: Request) -> Response:
    return render(request, "pages/api_docs.html")
