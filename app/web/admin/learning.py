"""What makes answers better: the unanswered questions, the glossary, and calibration."""

from typing import Annotated, Literal

from fastapi import Form, HTTPException, Request
from fastapi.responses import Response

from app.learning import glossary as own_terms
from app.learning import recalibrating
from app.learning.marks import marked_wrong
from app.learning.recalibrating import CALIBRATING_JOB, Recalibration, office_labels
from app.learning.unanswered import unanswered
from app.translating import N_
from app.web.access import AdminUser, TheSite, act_of, admin_router
from app.web.forms import PER_SCREEN, Field, Screen, Screenful
from app.web.rendering import redirect, render
from index.catalogue.audit import record
from index.catalogue.named_values import load_office_files
from index.language.folding import fold
from index.language.glossary import default_glossary, entries_in
from index.search.calibration import FILE_NAME

router = admin_router()


@router.get("/unanswered")
def unanswered_questions(request: Request, site: TheSite, screen: Screen = 1) -> Response:
    with site.services.catalogue.reading() as db:
        screenful = Screenful.of(request, unanswered(db, site.services.now()), screen)
        wrong = marked_wrong(db)[:PER_SCREEN]
    return render(request, "pages/admin/unanswered.html", screenful=screenful, wrong=wrong)


@router.get("/glossary")
def glossary(request: Request, site: TheSite, term: str = "", screen: Screen = 1) -> Response:
    shipped, wanted = default_glossary().entries, fold(term.strip())
    found = [e for e in shipped if wanted and wanted in fold(" ".join((*e.forms, *e.romanised)))]
    with site.services.catalogue.reading() as db:
        own = list(entries_in(load_office_files(db)))
    return render(
        request,
        "pages/admin/glossary.html",
        screenful=Screenful.of(request, own, screen),
        term=term,
        found=found[:PER_SCREEN],
        cells_of=own_terms.cells_of,
    )


@router.post("/glossary")
def change_glossary(
    request: Request,
    caller: AdminUser,
    site: TheSite,
    kind: Field,
    english: Field = "",
    marathi: Field = "",
    hindi: Field = "",
    romanised: Field = "",
    remove: Annotated[bool, Form()] = False,
) -> Response:
    entry = own_terms.entry_from(kind, (english, marathi, hindi, romanised))
    with site.services.catalogue.writing() as db:
        # A kind is a file's name, so only those that exist are taken.
        if kind not in {
            known.kind for known in (*entries_in(load_office_files(db)), *default_glossary().entries)
        }:
            raise HTTPException(422, N_("Something in the address or the form is missing or not valid."))
        record(db, act_of(site, caller), "term removed" if remove else "term added", ", ".join(entry.forms))
        (own_terms.remove_entry if remove else own_terms.add_entry)(db, entry)
    site.answer_service.finder.follow()
    return redirect(request, "/admin/glossary", N_("Saved."))


@router.get("/calibration")
def calibration(request: Request, site: TheSite) -> Response:
    site.answer_service.finder.follow()
    with site.services.catalogue.reading() as db:
        own, trial = FILE_NAME in load_office_files(db), Recalibration.load(db)
    return render(
        request,
        "pages/admin/calibration.html",
        labels=office_labels(site.services, site.answer_service),
        in_use=site.answer_service.finder.calibration,
        own=own,
        trial=trial,
    )


@router.post("/calibration")
def calibrate(
    request: Request,
    caller: AdminUser,
    site: TheSite,
    step: Annotated[Literal["try", "apply", "restore"], Form()],
    name: Field = "",
) -> Response:
    with site.services.catalogue.writing() as db:
        if step == "try":
            recalibrating.want_trial(db)
        elif step == "apply":
            recalibrating.apply_trial(db, name, act_of(site, caller))
        else:
            recalibrating.restore_shipped(db, act_of(site, caller))
    if step == "try":
        site.jobs.wake(CALIBRATING_JOB)
        return redirect(request, "/admin/calibration")
    return redirect(request, "/admin/calibration", N_("Saved."))


@router.get("/labels.jsonl")
def labels(site: TheSite) -> Response:
    lines = "".join(
        f"{label.model_dump_json()}\n" for label in office_labels(site.services, site.answer_service)
    )
    headers = {"Content-Disposition": "attachment; filename=labels.jsonl"}
    return Response(lines, media_type="application/jsonl", headers=headers)
