"""Judges outcomes against labels, and sums the verdicts up."""

import math
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import regex

from app.answer.outcome import Answered, Outcome, Quote
from app.learning.calibrating.labels import Label
from index.language.folding import ascii_digits

_ALIKE = str.maketrans("–—−’‘ः", "---'':", "\u200c\u200d\u00ad")


@dataclass(frozen=True)
class Verdict:
    answerable: bool
    answered: bool
    right: bool
    # Of the first passage on a gold page, from 1.
    rank: int | None = None


@dataclass(frozen=True)
class Share:
    count: int
    total: int

    @property
    def value(self) -> float:
        return self.count / self.total if self.total else 0

    def interval(self, z: float = 1.96) -> tuple[float, float]:
        """Wilson's."""
        k, n = self.count, self.total
        if not n:
            return 0, 1
        centre, half = k + z * z / 2, z * math.sqrt(k * (n - k) / n + z * z / 4)
        return max(0, (centre - half) / (n + z * z)), min(1, (centre + half) / (n + z * z))

    def __str__(self) -> str:
        low, high = self.interval()
        return (
            f"{self.count}/{self.total} {self.value:.0%} ({100 * low:.0f}-{100 * high:.0f})"
            if self.total
            else "-"
        )


def metrics(verdicts: Sequence[Verdict]) -> dict[str, Share]:
    answerable = [verdict for verdict in verdicts if verdict.answerable]
    others = [verdict for verdict in verdicts if not verdict.answerable]
    right = sum(verdict.right for verdict in answerable)
    return {
        "found@1": Share(sum(v.rank == 1 for v in answerable), len(answerable)),
        "found@10": Share(sum(v.rank is not None and v.rank <= 10 for v in answerable), len(answerable)),
        "right": Share(right, len(answerable)),
        "precision": Share(right, sum(verdict.answered for verdict in verdicts)),
        "refused": Share(sum(not verdict.answered for verdict in others), len(others)),
    }


def judge(label: Label, outcome: Outcome) -> Verdict:
    ranks = (n for n, near in enumerate(outcome.nearest, 1) if on_gold_page(label, near))
    right = isinstance(outcome, Answered) and is_right(label, outcome.quotes[0])
    return Verdict(bool(label.gold), isinstance(outcome, Answered), right, next(ranks, None))


def on_gold_page(label: Label, quote: Quote) -> bool:
    first, last = quote.pages
    file = quote.source.document.file
    return any(gold.file == file and first <= gold.page <= min(last, first + 1) for gold in label.gold)


def is_right(label: Label, quote: Quote) -> bool:
    shown = f"{quote.source.passage.context}\n{quote.text}"
    return on_gold_page(label, quote) and all(
        any(holds(shown, spelling) for spelling in ((wanted,) if isinstance(wanted, str) else wanted))
        for wanted in label.must
    )


def holds(text: str, wanted: str) -> bool:
    """In any spacing, case or digits. A figure must be whole: 50 is not in 150 or 50,000."""
    if not (pieces := regex.findall(r"\d+|\S", _plain(wanted))):
        return True
    opening = r"(?<!\d[.,]?)" if pieces[0].isdigit() else ""
    closing = r"(?!\d|,\d{2}|\.0*[1-9])" if pieces[-1].isdigit() else ""
    return bool(regex.search(opening + r"\s*".join(map(regex.escape, pieces)) + closing, _plain(text)))


def _plain(text: str) -> str:
    return ascii_digits(unicodedata.normalize("NFC", text)).translate(_ALIKE).casefold()
