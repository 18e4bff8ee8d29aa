"""The line's background work, which a server runs."""

import threading
from collections.abc import Callable
from functools import partial

from app.background import Job
from app.line.inbox import answer_next
from app.line.line import INBOX_JOB, RECORDINGS_JOB, FarmersLine
from app.line.outbox import OUTBOX_JOB
from app.line.privacy import forget_old
from app.services import Services

# New work wakes its job. Looking is only for retries, and for what was left by a crash.
_LOOK_SECONDS = 5
_FORGET_SECONDS = 3600


def line_jobs(line: FarmersLine) -> list[Job]:
    """The line's jobs.

    Each has a thread, so that an emergency waits for no search, and a typed question for no recording.
    """
    jobs = [Job("retention", _FORGET_SECONDS, lambda _stopping: _forget_old(line.services))]
    if line.gateways and not line.vault.fault:
        steps: dict[str, Callable[[], bool]] = {
            OUTBOX_JOB: line.outbox.send_next,
            INBOX_JOB: partial(answer_next, line, spoken=False),
            RECORDINGS_JOB: partial(answer_next, line, spoken=True),
        }
        jobs += [Job(name, _LOOK_SECONDS, partial(_drain, step)) for name, step in steps.items()]
    return jobs


def _drain(step: Callable[[], bool], stopping: threading.Event) -> None:
    while not stopping.is_set() and step():
        pass


def _forget_old(services: Services) -> None:
    with services.catalogue.writing() as db:
        forget_old(db, services.now(), services.settings.line_keep_days)
