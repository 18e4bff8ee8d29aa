"""Whether two runs on the same questions differ by more than noise."""

from collections.abc import Callable
from dataclasses import dataclass

from scipy.stats import binomtest

from app.learning.calibrating.scoring import Verdict
from eval.answers import AnswersRun
from index.errors import InvalidRequestError

_SIGNIFICANT = 0.05
_MEASURES: dict[str, Callable[[Verdict], bool]] = {
    "found@10": lambda verdict: verdict.rank is not None and verdict.rank <= 10,
    "right": lambda verdict: verdict.right,
    "no wrong answer": lambda verdict: verdict.right or not verdict.answered,
}


@dataclass(frozen=True)
class Difference:
    measure: str
    won: int
    lost: int

    @property
    def p(self) -> float:
        """The p-value of McNemar's exact test, in which only the questions that changed count."""
        return float(binomtest(self.won, self.won + self.lost).pvalue) if self.won + self.lost else 1

    def __str__(self) -> str:
        finding = "within noise" if self.p >= _SIGNIFICANT else "better" if self.won > self.lost else "worse"
        return f"{self.measure}: {self.won} won, {self.lost} lost, p = {self.p:.3f}: {finding}"


def compare(earlier: AnswersRun, later: AnswersRun) -> list[Difference]:
    """For each measure, how many of the questions in both runs were won and lost."""
    before = {result.label.key: result.verdict for result in earlier.results}
    pairs = [(before[r.label.key], r.verdict) for r in later.results if r.label.key in before]
    if not pairs:
        raise InvalidRequestError("The saved run has none of these questions.")
    return [
        Difference(
            name,
            won=sum(passes(new) and not passes(old) for old, new in pairs),
            lost=sum(passes(old) and not passes(new) for old, new in pairs),
        )
        for name, passes in _MEASURES.items()
    ]
