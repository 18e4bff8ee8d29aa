"""Judges outcomes against labels, and sums the verdicts up."""

import math
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import regex

from app.answer.outcome import Outcome, Quote, Refused, wholes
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
    # Whether any likely passage was offered, and whether a right one was.
    offered: bool = False
    offered_right: bool = False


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
        "shown": Share(sum(v.right or v.offered_right for v in answerable), len(answerable)),
        "quiet": Share(sum(not (v.answered or v.offered) for v in others), len(others)),
    }


def judge(label: Label, outcome: Outcome) -> Verdict:
    ranks = (rank for rank, near in enumerate(outcome.nearest, 1) if on_gold_page(label, near))
    answerable, rank = bool(label.gold), next(ranks, None)
    if isinstance(outcome, Refused):
        offered_right = any(is_right(label, whole) for whole in wholes(outcome.likely))
        return Verdict(answerable, False, False, rank, bool(outcome.likely), offered_right)
    quoted = wholes(outcome.quotes)
    # A ban goes ahead of the advice that it concerns, and either may be what was asked for.
    advice = [whole for whole in quoted if whole[0].role != "ban"]
    return Verdict(answerable, True, any(is_right(label, whole) for whole in quoted[:1] + advice[:1]), rank)


def on_gold_page(label: Label, quote: Quote) -> bool:
    first, last = quote.pages
    file = quote.source.document.file
    return any(gold.file == file and first <= gold.page <= min(last, first + 1) for gold in label.gold)


def is_right(label: Label, whole: Sequence[Quote]) -> bool:
    """Whether a quote, with those that continue it, is on a right page and holds all that it must.

    A table that is shown around the wrong row is wrong, unless the question was for a list.
    """
    if whole[0].source.passage.kind == "row" and label.kind != "list":
        whole = whole[:1]
    shown = "\n".join([whole[0].source.passage.context, *(quote.text for quote in whole)])
    on_page = any(on_gold_page(label, quote) for quote in whole)
    return on_page and all(holds_any(shown, wanted) for wanted in label.must)


def holds_any(text: str, wanted: str | Sequence[str]) -> bool:
    return any(holds(text, spelling) for spelling in ((wanted,) if isinstance(wanted, str) else wanted))


def holds(text: str, wanted: str) -> bool:
    """In any spacing, case or digits. A figure must be whole: 50 is not in 150 or 50,000."""
    if not (pieces := regex.findall(r"\d+|\S", _plain(wanted))):
        return True
    opening = r"(?<!\d[.,]?)" if pieces[0].isdigit() else ""
    closing = r"(?!\d|,\d{2}|\.0*[1-9])" if pieces[-1].isdigit() else ""
    return bool(regex.search(opening + r"\s*".join(map(regex.escape, pieces)) + closing, _plain(text)))


def _plain(text: str) -> str:
    return ascii_digits(unicodedata.normalize("NFC", text)).translate(_ALIKE).casefold()
