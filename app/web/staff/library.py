"""The list of documents, and one document with its history."""

from datetime import date

from fastapi import Request
from fastapi.responses import Response
from sqlalchemy import Connection

from app.web.access import Staff, TheSite, in_force_for, staff_router
from app.web.forms import Number, Screen, Screenful
from app.web.rendering import redirect, render
from app.web.staff.asking import collections_open_to
from app.web.staff.pages import TheDocument
from index.catalogue.collections import collections_of
from index.catalogue.documents import Document, documents_by_id, load_documents
from index.catalogue.in_force import InForce
from index.catalogue.links import COUNTING, Link, load_links
from index.language.folding import fold

router = staff_router()


@router.get("/documents")
def library(
    request: Request,
    caller: Staff,
    site: TheSite,
    words: str = "",
    collection: str = "",
    standing: str = "",
    screen: Screen = 1,
) -> Response:
    standings, open_to = in_force_for(site, caller).standings, collections_open_to(site, caller)
    with site.services.catalogue.reading() as db:
        collections = collections_of(db)
        found = [
            document
            for document in load_documents(db)
            if document.id in standings
            and (document.passages or caller.role == "admin")
            and standing in ("", standings[document.id].state)
            and (not collection or (collection in open_to and collection in collections[document.id]))
            and _mentions(document, words)
        ]
    return render(
        request,
        "pages/library.html",
        screenful=Screenful.of(request, sorted(found, key=_issued, reverse=True), screen),
        standings=standings,
        collections=open_to,
        chosen={"words": words, "collection": collection, "standing": standing},
    )


@router.get("/documents/{document_id}")
def document_page(request: Request, opened: TheDocument, caller: Staff, site: TheSite) -> Response:
    document, in_force = opened.document, opened.in_force
    with site.services.catalogue.reading() as db:
        links = _history(db, document.id, in_force)
        related = documents_by_id(db, (at for link in links for at in link.ends))
        collections = collections_of(db, [document.id])[document.id]
    return render(
        request,
        "pages/document.html",
        opened=opened,
        document=document,
        links=links,
        related=related,
        chain=sorted(related.values(), key=_issued, reverse=True),
        collections=[name for name in collections_open_to(site, caller) if name in collections],
    )


@router.get("/documents/{document_id}/pages")
def go_to_page(request: Request, opened: TheDocument, to: Number = 1) -> Response:
    return redirect(
        request, f"/documents/{opened.document.id}/pages/{max(1, min(to, opened.document.pages))}"
    )


def _history(db: Connection, document_id: int, in_force: InForce) -> list[Link]:
    """Its forebears and successors, and whatever amends or copies it. Not its successors' other forebears."""
    links = [link for link in load_links(db, COUNTING) if all(at in in_force.standings for at in link.ends)]
    found = [link for link in links if document_id in link.ends]
    for near, far in ((0, 1), (1, 0)):
        reached, edge = {document_id}, {document_id}
        while edge:
            steps = [link for link in links if link.kind == "replaces" and link.ends[near] in edge]
            edge = {link.ends[far] for link in steps} - reached
            reached |= edge
            found += steps
    return list(dict.fromkeys(found))


def _mentions(document: Document, words: str) -> bool:
    named = fold(" ".join((document.facts.title, document.file, *document.facts.numbers))) if words else ""
    return all(word in named for word in fold(words).split())


def _issued(document: Document) -> tuple[date, int]:
    return document.facts.date or date.min, document.id
