"""Limits how often one sender is answered."""

import threading
from collections import OrderedDict
from datetime import datetime, timedelta

_PERIOD = timedelta(hours=1)


class Rates:
    """Counts in memory, so that a flood costs no writes and asking to be erased starts no new count."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._counts: OrderedDict[str, tuple[datetime, int]] = OrderedDict()
        self._lock = threading.Lock()

    def excess(self, sender: str, now: datetime) -> int:
        """Counts a message. 0 while it is within the limit, 1 for the first that is not, and so on."""
        with self._lock:
            while self._counts and now - next(iter(self._counts.values()))[0] >= _PERIOD:
                self._counts.popitem(last=False)
            since, count = self._counts.get(sender, (now, 0))
            self._counts[sender] = since, count + 1
            return max(0, count + 1 - self._most)
