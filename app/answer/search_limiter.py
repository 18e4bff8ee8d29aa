"""Lets only as many search at once as the cores can serve, and only so many wait."""

import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from app.translating import N_
from index.errors import UnavailableError


class BusyError(UnavailableError):
    def __init__(self) -> None:
        super().__init__(N_("Too many questions are waiting. Please ask again in a few seconds."))


class SearchLimiter:
    """First come, first served. More searches at once would finish no more, and each would take longer."""

    def __init__(self, at_once: int, most_waiting: int) -> None:
        self.at_once = at_once
        # How many threads this can keep from other work.
        self.places = at_once + most_waiting
        self._present: deque[object] = deque()
        self._aside = 0
        self._moved = threading.Condition()

    @property
    def running(self) -> int:
        return min(len(self._present), self.at_once)

    @property
    def waiting(self) -> int:
        return max(len(self._present) - self.at_once, 0) + self._aside

    @contextmanager
    def turn(self) -> Iterator[None]:
        ticket = object()
        with self._moved:
            self._admit()
            self._present.append(ticket)
        try:
            with self._moved:
                self._moved.wait_for(lambda: self._present.index(ticket) < self.at_once)
            yield
        finally:
            with self._moved:
                self._present.remove(ticket)
                self._moved.notify_all()

    @contextmanager
    def standing_aside(self) -> Iterator[None]:
        """Counts a question that waits for something else, since it keeps a thread all the same."""
        with self._moved:
            self._admit()
            self._aside += 1
        try:
            yield
        finally:
            with self._moved:
                self._aside -= 1

    def _admit(self) -> None:
        if len(self._present) + self._aside >= self.places:
            raise BusyError
