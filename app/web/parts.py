"""Everything that the site is made of."""

from app.line.web.part import line_part
from app.marking.recalibrating import CALIBRATING_JOB, try_if_wanted
from app.translating import N_
from app.web import api, metrics, signing_in, standing_api
from app.web.admin import documents, figures, improving, office, people, standing, uploads
from app.web.site import Job, MenuEntry, Part, Site
from app.web.staff import asking, library, pages
from app.worker import queue
from app.worker.reading import LOOK_SECONDS, work_through

# The node that is asked for a trial is woken, so this only bounds the wait if that node dies.
_IDLE_SECONDS = 60


def _keep_up(site: Site) -> None:
    """With what other nodes have added or purged, so that the next person to ask does not wait for it."""
    site.office.indexes.current()
    site.desk.finder.follow()


_STAFF = Part(
    [module.router for module in (api, metrics, standing_api, signing_in, asking, library, pages)],
    menu=[
        MenuEntry(N_("Ask"), "/"),
        MenuEntry(N_("Library"), "/documents"),
        MenuEntry(N_("Replies"), "/replies"),
    ],
    jobs=[Job("keeping up", LOOK_SECONDS, _keep_up)],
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
    jobs=[Job(CALIBRATING_JOB, _IDLE_SECONDS, lambda site: try_if_wanted(site.office, site.desk))],
)

_READING = Part(
    [],
    jobs=[Job(queue.READING_JOB, LOOK_SECONDS, lambda site: work_through(site.office, site.worker.stopping))],
)


def parts_of(site: Site) -> list[Part]:
    return [_STAFF, _DOCUMENTS, line_part(site), _OFFICE, *([_READING] if site.reads else [])]
