"""Adding files, and watching them being read."""

import unicodedata
from collections.abc import AsyncIterator
from pathlib import PureWindowsPath
from typing import Annotated, Any

from fastapi import Depends, Request
from fastapi.responses import Response
from starlette.datastructures import FormData, UploadFile

from app.library import reading_queue
from app.library.adding import take_file
from app.translating import N_
from app.web.access import AdminUser, TheSite, act_of, admin_router
from app.web.forms import Id
from app.web.rendering import came_from, redirect, render
from app.web.site import Site
from index.catalogue import schema
from index.catalogue.collections import DEFAULT_COLLECTION, collection_sizes, public_collections
from index.errors import SandarbhError
from ingest.formats.identify import KINDS
from ingest.limits import MAX_BYTES

router = admin_router()

# The largest file, and the form around it.
MAX_UPLOAD_BYTES = MAX_BYTES + 2**16
_TASKS_SHOWN = 200
_MAX_NAME = 255
_ORDER = ("failed", "working", "waiting", "done", "known")


async def _form(request: Request) -> AsyncIterator[FormData]:
    """FastAPI would take in a declared file before it knew who sent it."""
    async with request.form() as form:
        yield form


SentForm = Annotated[FormData, Depends(_form)]


@router.get("/upload")
def upload_page(request: Request, site: TheSite) -> Response:
    with site.services.catalogue.reading() as db:
        names, public = list(collection_sizes(db)), public_collections(db)
    return render(
        request,
        "pages/admin/upload.html",
        # Private ones first, so that a file dropped in haste is not published.
        collections=sorted(dict.fromkeys([DEFAULT_COLLECTION, *names]), key=public.__contains__),
        public=public,
        suffixes=list(KINDS),
        most_bytes=MAX_BYTES,
        **_progress(site),
    )


@router.get("/upload/progress")
def progress(request: Request, site: TheSite) -> Response:
    return render(request, "pages/admin/progress.html", **_progress(site))


@router.post("/upload")
def upload(request: Request, form: SentForm, caller: AdminUser, site: TheSite) -> Response:
    collection = str(form.get("collection") or DEFAULT_COLLECTION)
    files = [file for file in form.getlist("files") if isinstance(file, UploadFile) and file.filename]
    if not files:
        raise SandarbhError(N_("Choose at least one file."))
    for file in files:
        name = unicodedata.normalize("NFC", PureWindowsPath(file.filename or "").name)[-_MAX_NAME:]
        document = take_file(site.services, name, file.file.read(), collection, caller.name)
        with site.services.catalogue.writing() as db:
            reading_queue.enqueue(
                db, document.id, "read", act_of(site, caller), "known" if document.passages else "waiting"
            )
        site.jobs.wake(reading_queue.READING_JOB)
    # The page's script sends one file at a time, and wants no page back.
    return Response(status_code=204) if "scripted" in form else redirect(request, "/admin/upload")


@router.post("/upload/{task_id}/retry")
def retry(request: Request, task_id: Id, caller: AdminUser, site: TheSite) -> Response:
    with site.services.catalogue.writing() as db:
        for task in reading_queue.load_tasks(db, reading_queue.FAILED, schema.reading_queue.c.id == task_id):
            reading_queue.enqueue(db, task.document_id, task.work, act_of(site, caller))
    site.jobs.wake(reading_queue.READING_JOB)
    return redirect(request, came_from(request))


@router.post("/upload/clear")
def clear(request: Request, site: TheSite) -> Response:
    with site.services.catalogue.writing() as db:
        reading_queue.clear_finished(db)
    return redirect(request, "/admin/upload")


def _progress(site: Site) -> dict[str, Any]:
    with site.services.catalogue.reading() as db:
        tasks = reading_queue.load_tasks(db)
    return {
        "tasks": sorted(tasks, key=lambda task: (_ORDER.index(task.state), -task.id))[:_TASKS_SHOWN],
        "total": len(tasks),
        "unfinished": sum(task.state in ("waiting", "working") for task in tasks),
    }
