"""Everything that the site is made of."""

from app.learning.recalibrating import CALIBRATING_JOB, try_if_wanted
from app.library import reading_queue
from app.library.reading_tasks import LOOK_SECONDS, work_through
from app.translating import N_
from app.web import metrics, signing_in
from app.web.admin import accounts, documents, figures, learning, overview, standing, uploads
from app.web.api import asking as asking_api
from app.web.api import standing as standing_api
from app.web.farmers.section import line_part
from app.web.site import Job, MenuEntry, Site, SiteSection
from app.web.staff import asking, library, pages

# The node that is asked for a trial is woken, so this only bounds the wait if that node dies.
_IDLE_SECONDS = 60


def _keep_up(site: Site) -> None:
    """With what other nodes have added or purged, so that the next person to ask does not wait for it."""
    site.services.indexes.current()
    site.answer_service.finder.follow()


_STAFF = SiteSection(
    [module.router for module in (asking_api, metrics, standing_api, signing_in, asking, library, pages)],
    menu=[
        MenuEntry(N_("Ask"), "/"),
        MenuEntry(N_("Library"), "/documents"),
        MenuEntry(N_("Replies"), "/replies"),
    ],
    jobs=[Job("keeping up", LOOK_SECONDS, _keep_up)],
)

_DOCUMENTS = SiteSection(
    [module.router for module in (overview, uploads, documents, standing, figures)],
    menu=[
        MenuEntry(N_("Overview"), "/admin"),
        MenuEntry(
            N_("Add documents"),
            "/admin/upload",
            lambda db: reading_queue.count_tasks(db, reading_queue.FAILED),
        ),
        MenuEntry(N_("Withdrawals"), "/admin/withdrawals"),
        MenuEntry(N_("Links"), "/admin/links", standing.proposed_links),
        MenuEntry(N_("Scanned figures"), "/admin/figures"),
    ],
    body_limits={"/admin/upload": uploads.MAX_UPLOAD_BYTES, "/admin/office": overview.MAX_EMBLEM_BYTES},
)

_OFFICE = SiteSection(
    [learning.router, accounts.router],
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
        Job(CALIBRATING_JOB, _IDLE_SECONDS, lambda site: try_if_wanted(site.services, site.answer_service))
    ],
)

_READING = SiteSection(
    [],
    jobs=[
        Job(
            reading_queue.READING_JOB,
            LOOK_SECONDS,
            lambda site: work_through(site.services, site.jobs.stopping),
        )
    ],
)


def parts_of(site: Site) -> list[SiteSection]:
    return [_STAFF, _DOCUMENTS, line_part(site), _OFFICE, *([_READING] if site.reads else [])]
