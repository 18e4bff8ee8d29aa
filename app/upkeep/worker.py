"""A process that serves nobody, and only works through the reading queue."""

import logging
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

from app.library.reading_queue import READING_JOB
from app.library.reading_tasks import LOOK_SECONDS, work_through
from app.services import Services
from app.upkeep.jobs import BackgroundJobs
from index.search.indexes import check_embedder

log = logging.getLogger(__name__)


def work(services: Services, heartbeat: Path | None) -> None:
    """Until it is interrupted. Wrong settings end it at once; a later outage does not."""
    with services.catalogue.reading() as db:
        check_embedder(db, services.embedder.fingerprint)
    jobs = BackgroundJobs()
    with suppress(KeyboardInterrupt):
        jobs.start(READING_JOB, LOOK_SECONDS, partial(work_through, services, jobs.stopping))
        log.info("Waiting for documents to read.")
        while True:
            if heartbeat and not jobs.faults:
                heartbeat.touch()
            time.sleep(LOOK_SECONDS)
    jobs.stop()
