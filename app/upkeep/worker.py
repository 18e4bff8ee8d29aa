"""A process that serves nobody, and only works through the reading queue."""

import logging
import time
from contextlib import suppress
from pathlib import Path

from app.background import BackgroundJobs
from app.library.reading_tasks import LOOK_SECONDS, reading_job
from app.services import Services
from index.search.indexes import check_embedder

log = logging.getLogger(__name__)


def work(services: Services, heartbeat: Path | None) -> None:
    """Works through the queue until interrupted. Wrong settings end it at once; a later outage does not."""
    with services.catalogue.reading() as db:
        check_embedder(db, services.embedder.fingerprint)
    jobs = BackgroundJobs()
    with suppress(KeyboardInterrupt):
        jobs.start(reading_job(services))
        log.info("Waiting for documents to read.")
        while True:
            if heartbeat and not jobs.faults:
                heartbeat.touch()
            time.sleep(LOOK_SECONDS)
    jobs.stop()
