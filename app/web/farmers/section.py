"""Joins the line to the site: its routes, its menu entries and its background work."""

import logging
from collections.abc import Callable
from functools import partial

from sqlalchemy import Connection, func, select

from app.line.corrections.notices import corrections_owed
from app.line.inbox import answer_next
from app.line.line import FarmersLine
from app.line.privacy import forget_old
from app.line.staff_queue import count_waiting
from app.line.voice.listener import MAX_BYTES
from app.translating import N_
from app.web.farmers import page, staff_pages, text, webhooks
from app.web.farmers.dependencies import serving
from app.web.site import Job, MenuEntry, Site, SiteSection
from index.catalogue.collections import public_collections
from index.catalogue.revisions import latest_revision
from index.catalogue.schema import notices, outbox, people

log = logging.getLogger(__name__)

# New work wakes its job. Looking is only for retries, and for what was left by a crash.
_LOOK_SECONDS = 5
_FORGET_SECONDS = 3600


def line_part(site: Site) -> SiteSection:
    jobs: list[Job] = []

    def wake_workers() -> None:
        for job in jobs:
            site.jobs.wake(job.name)

    line = FarmersLine(site.services, site.answer_service, wake_workers)
    # Each has a thread, so that an emergency text waits for no search and a typed question for no recording.
    steps: dict[str, Callable[[], bool]] = {
        "outbox": line.outbox.send_next,
        "inbox": partial(answer_next, line, spoken=False),
        "recordings": partial(answer_next, line, spoken=True),
    }
    if line.vault.fault:
        log.warning("%s", line.vault.fault)
        site.jobs.faults["line"] = line.vault.fault
    elif line.gateways:
        jobs += [Job(name, _LOOK_SECONDS, partial(_drain, step)) for name, step in steps.items()]
    routers = [text.router, page.router, staff_pages.officers, staff_pages.administrators]
    routers += [webhooks.kannel] if line.kannel else []
    routers += [webhooks.whatsapp] if line.whatsapp else []
    menu = [
        MenuEntry(N_("Farmers’ questions"), staff_pages.QUEUE, count_waiting, _is_in_use),
        MenuEntry(N_("Corrections to farmers"), staff_pages.CORRECTIONS, _OwedCount(line), _is_in_use),
        MenuEntry(N_("Deliveries"), staff_pages.DELIVERIES, _count_failed, _is_in_use),
    ]
    retention = Job("retention", _FORGET_SECONDS, _forget)
    return SiteSection([serving(line, routers)], menu, [*jobs, retention], {page.VOICE: 2 * MAX_BYTES})


def _drain(step: Callable[[], bool], site: Site) -> None:
    while not site.jobs.stopping.is_set() and step():
        pass


def _forget(site: Site) -> None:
    with site.services.catalogue.writing() as db:
        forget_old(db, site.services.now(), site.services.settings.line_keep_days)


def _is_in_use(db: Connection) -> bool:
    return bool(public_collections(db) or db.scalar(select(people.c.id).limit(1)))


def _count_failed(db: Connection) -> int:
    return db.scalar(select(func.count()).select_from(outbox).filter_by(state="failed")) or 0


class _OwedCount:
    """Every administrator's page shows it, so it is worked out again only when it may have changed."""

    def __init__(self, line: FarmersLine) -> None:
        self._line = line
        self._known: tuple[object, int] = (None, 0)

    def __call__(self, db: Connection) -> int:
        sizes = [db.scalar(select(func.count()).select_from(table)) for table in (notices, people)]
        key = (latest_revision(db), self._line.services.today(), sizes)
        if self._known[0] != key:
            self._known = key, sum(map(len, corrections_owed(db, self._line).values()))
        return self._known[1]
