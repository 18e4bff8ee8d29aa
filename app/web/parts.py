"""Everything that the site is made of."""

from app.line.web.part import line_part
from app.marking.recalibrating import CALIBRATING_JOB
from app.translating import N_
from app.web import api, signing_in, standing_api
from app.web.admin import documents, figures, improving, office, people, standing, uploads
from app.web.site import Job, MenuEntry, Part, Site
from app.web.staff import asking, library, pages
from app.worker import queue

# Both jobs are woken when there is work, so this only bounds the wait after a fault.
_IDLE_SECONDS = 60

_STAFF = Part(
    [module.router for module in (api, standing_api, signing_in, asking, library, pages)],
    menu=[
        MenuEntry(N_("Ask"), "/"),
        MenuEntry(N_("Library"), "/documents"),
        MenuEntry(N_("Replies"), "/replies"),
    ],
)

_DOCUMENTS = Part(
    [module.router for module in (office, uploads, documents, standing, figures)],
    menu=[
        MenuEntry(N_("Overview"), "/admin"),
        MenuEntry(N_("Add documents"), "/admin/upload", lambda db: queue.count_tasks(db, queue.FAILED)),
        MenuEntry(N_("Withdrawals"), "/admin/withdrawals"),
        MenuEntry(N_("Links"), "/admin/links", standing.proposed_links),
        MenuEntry(N_("Scanned figures"), "/admin/figures"),
    ],
    jobs=[
        Job(
            queue.READING_JOB,
            _IDLE_SECONDS,
            lambda site: queue.work_through(site.office, site.worker.stopping),
        )
    ],
    body_limits={"/admin/upload": uploads.MOST_UPLOAD_BYTES, "/admin/office": office.MOST_EMBLEM_BYTES},
)

_OFFICE = Part(
    [improving.router, people.router],
    menu=[
        MenuEntry(N_("Unanswered"), "/admin/unanswered"),
        MenuEntry(N_("Glossary"), "/admin/glossary"),
        MenuEntry(N_("Calibration"), "/admin/calibration"),
        MenuEntry(N_("Collections"), "/admin/collections"),
        MenuEntry(N_("Users"), "/admin/users"),
        MenuEntry(N_("Tokens"), "/admin/tokens"),
        MenuEntry(N_("Name and emblem"), "/admin/office"),
        MenuEntry(N_("Audit record"), "/admin/audit"),
    ],
    jobs=[
        Job(
            CALIBRATING_JOB,
            _IDLE_SECONDS,
            lambda site: site.recalibration.run_if_wanted(site.office, site.desk),
        )
    ],
)


def parts_of(site: Site) -> list[Part]:
    return [
        _STAFF,
        _DOCUMENTS,
        line_part(site),
        _OFFICE,
    ]
