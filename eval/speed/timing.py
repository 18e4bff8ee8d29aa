"""Stopwatches, and the table that their readings are shown in."""

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import numpy as np

_Input = TypeVar("_Input")


@dataclass(frozen=True)
class Times:
    seconds: Sequence[float]

    @property
    def median(self) -> float:
        return float(np.median(self.seconds))

    @property
    def p95(self) -> float:
        return float(np.percentile(self.seconds, 95))

    @property
    def per_second(self) -> float:
        return len(self.seconds) / sum(self.seconds)

    def where(self, kept: Iterable[bool]) -> "Times":
        """The times whose flag in `kept` is set."""
        return Times([took for took, keep in zip(self.seconds, kept, strict=True) if keep])


def timed(work: Callable[[], object]) -> float:
    """Does the work, and returns the seconds that it took."""
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def time_each(work: Callable[[_Input], object], items: Iterable[_Input]) -> Times:
    return Times([timed(partial(work, item)) for item in items])


def format_seconds(seconds: float) -> str:
    if seconds < 1:
        return f"{1000 * seconds:.{1 if seconds < 0.1 else 0}f} ms"
    return f"{seconds:.2f} s" if seconds < 120 else f"{seconds / 60:.1f} min"


def format_table(title: str, headings: Sequence[str], rows: Mapping[str, Sequence[str]]) -> str:
    lines = [("", *headings), *((name, *cells) for name, cells in rows.items())]
    first, *widths = (max(map(len, column)) for column in zip(*lines, strict=True))
    laid = ("  ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in lines)
    return "\n".join([title, *map(str.rstrip, laid)])
