"""Slows down the guessing of passwords."""

import threading
from collections import deque
from dataclasses import dataclass
from datetime import datetime, timedelta

WINDOW = timedelta(minutes=15)
# The first is the lowest, so that someone guessing elsewhere does not lock a user out at once.
_MOST_FOR_NAME_AT_ADDRESS = 5
_MOST_FOR_NAME = 20
# A whole office may share one address.
_MOST_FOR_ADDRESS = 50


@dataclass(frozen=True)
class _Attempt:
    at: datetime
    name: str
    address: str


class Throttle:
    def __init__(self) -> None:
        self._attempts: deque[_Attempt] = deque()
        self._lock = threading.Lock()

    def admits(self, name: str, address: str, now: datetime) -> bool:
        """An attempt counts as failed until it is forgiven, so that many at once gain nothing."""
        with self._lock:
            while self._attempts and self._attempts[0].at <= now - WINDOW:
                self._attempts.popleft()
            addresses = [attempt.address for attempt in self._attempts if attempt.name == name]
            if (
                addresses.count(address) >= _MOST_FOR_NAME_AT_ADDRESS
                or len(addresses) >= _MOST_FOR_NAME
                or sum(attempt.address == address for attempt in self._attempts) >= _MOST_FOR_ADDRESS
            ):
                return False
            self._attempts.append(_Attempt(now, name, address))
            return True

    def forgive(self, name: str) -> None:
        with self._lock:
            self._attempts = deque(attempt for attempt in self._attempts if attempt.name != name)
