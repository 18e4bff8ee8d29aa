"""One document: its facts, collections and links, reading it again, and purging it."""

from typing import Annotated

from fastapi import Form, Request
from fastapi.responses import Response

from app.library.purging import purge
from app.library.reading_queue import READING_JOB, TaskKind, enqueue
from app.library.sheet import corrections_from
from app.standing import link_decisions
from app.standing.on_publish import refresh_standing
from app.translating import N_
from app.web.access import AdminUser, TheSite, act_of, admin_router, in_force_for
from app.web.admin.uploads import SentForm
from app.web.forms import Field, Id
from app.web.rendering import redirect, render
from index.catalogue import collections
from index.catalogue.audit import audit_entries, record
from index.catalogue.documents import Document, load_document
from index.catalogue.find_document import find_document
from index.catalogue.links import LinkKind
from index.errors import NotFoundError, SandarbhError

router = admin_router()

_MAX_FACT = 1000


@router.get("/documents/{document_id}")
def manage(request: Request, document_id: Id, caller: AdminUser, site: TheSite) -> Response:
    with site.services.catalogue.reading() as db:
        document = load_document(db, document_id)
        return render(
            request,
            "pages/admin/document.html",
            document=document,
            standing=in_force_for(site, caller).standings[document_id],
            facts=_as_typed(document),
            links=link_decisions.list_links(db, document_id),
            collections=collections.collection_sizes(db),
            public=collections.public_collections(db),
            member_of=collections.collections_of(db, [document_id])[document_id],
            entries=audit_entries(db, document_id)[::-1],
        )


@router.post("/documents/{document_id}/facts")
def correct(request: Request, document_id: Id, form: SentForm, caller: AdminUser, site: TheSite) -> Response:
    """Only what was changed becomes a correction, so that the rest still follows a better reading."""
    act = act_of(site, caller)
    typed = {name: " ".join(str(value).split())[:_MAX_FACT] for name, value in form.items()}
    with site.services.catalogue.writing() as db:
        before = _as_typed(load_document(db, document_id))
        changed = {name: typed[name] for name, was in before.items() if typed.get(name, was) != was}
        if link_decisions.correct_facts(
            db, document_id, corrections_from(changed), typed.get("reason", ""), act
        ):
            enqueue(db, document_id, "title", act)
    site.jobs.wake(READING_JOB)
    return redirect(request, f"/admin/documents/{document_id}", N_("Saved."))


@router.post("/documents/{document_id}/collections")
def move(request: Request, document_id: Id, form: SentForm, caller: AdminUser, site: TheSite) -> Response:
    act, wanted = act_of(site, caller), form.getlist("collection")
    with site.services.catalogue.writing() as db:
        load_document(db, document_id)
        for name in sorted(collections.collection_sizes(db), key=lambda name: name not in wanted):
            if name in wanted and collections.add_to_collection(db, document_id, name):
                record(db, act, "added", f"to {name}", document_id=document_id)
            elif name not in wanted and collections.remove_from_collection(db, document_id, name):
                record(db, act, "removed", f"from {name}", document_id=document_id)
        refresh_standing(db, document_id, act.time)
    return redirect(request, f"/admin/documents/{document_id}", N_("Saved."))


@router.post("/documents/{document_id}/links")
def link(
    request: Request,
    document_id: Id,
    caller: AdminUser,
    site: TheSite,
    kind: Annotated[LinkKind, Form()],
    earlier: Field = "",
) -> Response:
    with site.services.catalogue.writing() as db:
        try:
            other = find_document(db, earlier, other_than=document_id)
        except NotFoundError as error:
            raise SandarbhError(N_("No other document has that number or file name.")) from error
        made = link_decisions.make_link(db, document_id, kind, other.id, "", act_of(site, caller))
    return redirect(request, f"/admin/links/{made.id}", N_("Saved."))


@router.post("/documents/{document_id}/reread")
def reread(request: Request, document_id: Id, caller: AdminUser, site: TheSite) -> Response:
    with site.services.catalogue.writing() as db:
        work: TaskKind = "read again" if load_document(db, document_id).passages else "read"
        enqueue(db, document_id, work, act_of(site, caller))
    site.jobs.wake(READING_JOB)
    return redirect(request, "/admin/upload")


@router.post("/documents/{document_id}/purge")
def purge_document(
    request: Request, document_id: Id, caller: AdminUser, site: TheSite, reason: Field = "", sure: Field = ""
) -> Response:
    if not sure:
        raise SandarbhError(N_("Tick the box to confirm that the file is to go for good."))
    return render(
        request, "pages/admin/purged.html", purged=purge(site.services, document_id, reason, caller.name)
    )


def _as_typed(document: Document) -> dict[str, str]:
    facts = document.facts
    values = {
        "title": facts.title,
        "number": "; ".join(facts.numbers),
        "addressees": facts.addressees,
        "date": facts.date,
        "updated_on": facts.updated_on,
        "effective": document.effective,
        "expires": document.expires,
        "language": facts.language,
    }
    return {name: " ".join(str(value or "").split())[:_MAX_FACT] for name, value in values.items()}
