"""The search page, and the printed page behind a quote."""

from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Request
from fastapi.responses import Response

from app.answer.log import Asking
from app.web.access import Site, TheSite, Visitor, collections_for
from app.web.api import DocumentId
from app.web.page_image import has_image, page_image
from app.web.rendering import render
from index.catalogue.documents import Document, load_document, load_original, load_pages
from index.catalogue.passages import passages_by_id
from index.catalogue.standing import Scope, Standing
from index.catalogue.tokens import Caller

router = APIRouter(include_in_schema=False)


@router.get("/")
def search(request: Request, caller: Visitor, site: TheSite, q: str = "") -> Response:
    scope = Scope(collections=collections_for(site, caller))
    reply = site.desk.ask(Asking(q, caller.name, scope)) if q.strip() else None
    return render(request, "pages/search.html", question=q, reply=reply)


@router.get("/documents/{document_id}/pages/{number}")
def printed_page(
    request: Request,
    document_id: DocumentId,
    number: int,
    caller: Visitor,
    site: TheSite,
    passage: Annotated[int, Query(ge=0, lt=2**63)] = 0,
    start: int = 0,
    end: int = 0,
) -> Response:
    document, standing = _open(site, caller, document_id, number)
    with site.office.catalogue.reading() as db:
        (page,) = load_pages(db, document_id, number)
        stored = passages_by_id(db, [passage]).get(passage)
    quoted = stored.passage if stored and stored.document.id == document_id else None
    marks = (
        [r for r in quoted.regions if r.page == number and r.start < end and r.end > start] if quoted else []
    )
    return render(
        request,
        "pages/page.html",
        document=document,
        standing=standing,
        page=page,
        pictured=has_image(document.file),
        quote=quoted.text[start:end] if quoted else "",
        marks=marks,
        query=f"?passage={passage}&start={start}&end={end}" if quoted else "",
    )


@router.get("/documents/{document_id}/pages/{number}/image")
def image(document_id: DocumentId, number: int, caller: Visitor, site: TheSite) -> Response:
    document, _ = _open(site, caller, document_id, number)
    if not has_image(document.file):
        raise HTTPException(404, "This document has no printed pages.")
    with site.office.catalogue.reading() as db:
        original = load_original(db, document_id)
    return Response(page_image(document.file, original, number), media_type="image/jpeg")


def _open(site: Site, caller: Caller, document_id: int, number: int) -> tuple[Document, Standing]:
    scope = Scope(collections=collections_for(site, caller))
    with site.office.catalogue.reading() as db:
        standing = site.desk.shelf(db, scope).standings.get(document_id)
        document = load_document(db, document_id) if standing else None
    if not (standing and document and 1 <= number <= document.pages):
        raise HTTPException(404, "There is no such page.")
    if standing.state == "withdrawn" and caller.role != "admin":
        raise HTTPException(410, f"This document has been withdrawn. Reason: {standing.reason}")
    return document, standing
