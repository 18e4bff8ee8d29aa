"""A process that serves nobody, and only works through the reading queue."""

import logging
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

from app.office import Office
from app.worker.jobs import Worker
from app.worker.queue import READING_JOB
from app.worker.reading import LOOK_SECONDS, work_through
from index.search.indexes import check_embedder

log = logging.getLogger(__name__)


def work(office: Office, heartbeat: Path | None) -> None:
    """Until it is interrupted. Wrong settings end it at once; a later outage does not."""
    with office.catalogue.reading() as db:
        check_embedder(db, office.embedder.fingerprint)
    worker = Worker()
    with suppress(KeyboardInterrupt):
        worker.start(READING_JOB, LOOK_SECONDS, partial(work_through, office, worker.stopping))
        log.info("Waiting for documents to read.")
        while True:
            if heartbeat and not worker.faults:
                heartbeat.touch()
            time.sleep(LOOK_SECONDS)
    worker.stop()
