"""Runs each background job in a thread of its own, so that a long reading delays nothing else."""

import logging
import threading
from collections import defaultdict
from collections.abc import Callable

log = logging.getLogger(__name__)

# A job's work is kept in the catalogue, so one that is cut off is taken up at the next start.
_STOP_SECONDS = 5


class BackgroundJobs:
    def __init__(self) -> None:
        # By job, why its last run failed.
        self.faults: dict[str, str] = {}
        self.stopping = threading.Event()
        self._alarms: dict[str, threading.Event] = defaultdict(threading.Event)
        self._threads: list[threading.Thread] = []

    def start(self, name: str, seconds: float, job: Callable[[], None]) -> None:
        """Runs the job now, and again `seconds` after each run, or sooner if it is woken."""
        given = (name, seconds, job, self._alarms[name])
        self._threads.append(thread := threading.Thread(None, self._repeat, name, given, daemon=True))
        thread.start()

    def wake(self, name: str) -> None:
        self._alarms[name].set()

    def stop(self) -> None:
        self.stopping.set()
        for thread in self._threads:
            self.wake(thread.name)
        for thread in self._threads:
            thread.join(_STOP_SECONDS)

    def _repeat(self, name: str, seconds: float, job: Callable[[], None], alarm: threading.Event) -> None:
        while not self.stopping.is_set():
            try:
                job()
                self.faults.pop(name, None)
            except Exception as error:  # It is logged and shown to administrators, and tried again.
                if (fault := str(error) or type(error).__name__) != self.faults.get(name):
                    log.exception("The background job '%s' failed.", name)
                self.faults[name] = fault
            alarm.wait(seconds)
            alarm.clear()
