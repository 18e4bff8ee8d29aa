"""Fits a calibration for a precision target, judging it only on questions that it was not fitted on."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import TypeVar

import numpy as np

from app.answer.finder import Finder
from app.answer.prose.deciding import confidence, likely_candidates, rank
from app.answer.prose.feature_names import DECIDING, NO_PASSAGE, RANKING, SHORTLISTING
from app.answer.prose.search import MAX_LIKELY
from app.learning.calibrating.fitting import fit_choices, fit_odds
from app.learning.calibrating.labels import Label
from app.learning.calibrating.scoring import Share, Verdict, metrics
from app.learning.calibrating.trials import Trial, run_trial
from index.catalogue.in_force import InForce
from index.errors import InvalidRequestError
from index.search.calibration import Calibration, Features, Weights, shipped_calibration

FOLDS = 5
PRECISION_TARGET = 0.9
REFUSAL_TARGET = 0.95
# The share of unanswerable questions that get no likely passage either. The rest cost an officer a look.
QUIET_TARGET = 0.55
# Of searched questions: those that the best passage answers, and those that it does not.
MIN_RIGHT, MIN_WRONG = 40, 20
# With fewer answerable questions than this, the weights start from the shipped ones and stay near them.
ENOUGH_ALONE = 300
_LOOSE, _STIFF = 0.7, 3.0
# The precision target must hold this many standard errors below the estimate.
_CAUTION = 1.28
# The cosine is a weak feature, so its gate may lose only this share of the passages that answer. Labels
# that echo the documents' words would still set it too high, so it also lets half the unrelated pairs by.
_LOST_AT_GATE = 0.002
# However easy the labels, nothing is sent that is likelier wrong than right.
_LOWEST_THRESHOLD = 0.5
_THRESHOLDS = [step / 100 for step in range(5, 100)]


class TooFewLabelsError(InvalidRequestError):
    pass


@dataclass(frozen=True)
class RankedTrial:
    """A searched question under some ranking weights."""

    label: Label
    fold: str
    # Its leader's features, and whether that makes a right reply.
    features: Features
    right: bool
    likely_right: bool

    def verdict(self, confidence: float, threshold: float, likely_threshold: float) -> Verdict:
        answered = confidence >= threshold
        offered = not answered and self.features["hope"] >= likely_threshold
        return Verdict(
            bool(self.label.gold),
            answered,
            answered and self.right,
            None,
            offered,
            offered and self.likely_right,
        )


_Folded = TypeVar("_Folded", Trial, RankedTrial)


@dataclass(frozen=True)
class Proposal:
    calibration: Calibration
    # On the labels given: under the calibration in use, and cross-validated under this one.
    before: dict[str, Share]
    after: dict[str, Share]
    # The latter again, for each fold alone.
    by_fold: dict[str, dict[str, Share]]
    # Each threshold tried, with its cross-validated metrics.
    curve: list[tuple[float, dict[str, Share]]]
    matching_cosines: list[float]
    unrelated_cosines: list[float]


def run_trials(
    finder: Finder, in_force_on: Callable[[date | None], InForce], labels: Iterable[Label], library: str = ""
) -> list[Trial]:
    """A library that is named is one fold. Otherwise its questions are dealt into folds by their groups."""
    return [
        run_trial(finder, in_force_on(label.as_of), label, library or str(label.draw % FOLDS))
        for label in labels
    ]


def propose(finder: Finder, trials: Sequence[Trial], target: float = PRECISION_TARGET) -> Proposal:
    searched, search = [trial for trial in trials if not trial.settled], finder.search
    settled = [(trial.fold, trial.settled) for trial in trials if trial.settled]
    in_use = [ranked_under(trial, search.ranking) for trial in searched]
    _check_enough(in_use)
    alone = sum(bool(trial.label.gold) for trial in searched) >= ENOUGH_ALONE
    fitter = _Fitter(None if alone else shipped_calibration())

    # Each question is ranked, and then judged, by weights fitted without its fold.
    ranked: list[RankedTrial] = []
    for others, held in _folds(searched):
        ranking = fitter.ranking(others)
        ranked += [ranked_under(trial, ranking) for trial in held]
    matching, unrelated = _cosines(searched)
    unanswerable = [one.features["hope"] for one in ranked if not one.label.gold]
    fitted = Calibration(
        models={
            **finder.models,
            "reader": finder.language_model.fingerprint if finder.language_model else None,
        },
        questions=len(trials),
        precision_target=target,
        shortlist=fitter.shortlist(searched),
        ranking=fitter.ranking(searched),
        decision=fitter.decision(ranked),
        cosine_cutoff=round(float(min(np.quantile(matching, _LOST_AT_GATE), np.median(unrelated or [0]))), 3),
        threshold=1,
        likely_threshold=round(
            float(np.quantile(unanswerable or [search.likely_threshold], QUIET_TARGET)), 3
        ),
    )
    judged: list[tuple[RankedTrial, float]] = []
    for rest, held_ranked in _folds(ranked):
        without = fitted.model_copy(update={"decision": fitter.decision(rest)})
        judged += [(one, confidence(one.features, without)) for one in held_ranked]

    def reached(threshold: float, fold: str | None = None) -> dict[str, Share]:
        decided = ((one.fold, one.verdict(sure, threshold, fitted.likely_threshold)) for one, sure in judged)
        return _summed(verdict for its_fold, verdict in (*settled, *decided) if fold in (None, its_fold))

    curve = [(threshold, reached(threshold)) for threshold in _THRESHOLDS]
    threshold = _lowest_threshold(curve, target)
    now = (
        one.verdict(search.confidence(one.features), search.threshold, search.likely_threshold)
        for one in in_use
    )
    return Proposal(
        calibration=fitted.model_copy(update={"threshold": threshold}),
        before=_summed([*now, *(verdict for _, verdict in settled)]),
        after=reached(threshold),
        by_fold={fold: reached(threshold, fold) for fold in sorted({trial.fold for trial in trials})},
        curve=curve,
        matching_cosines=matching,
        unrelated_cosines=unrelated,
    )


@dataclass(frozen=True)
class _Fitter:
    prior: Calibration | None

    def shortlist(self, trials: Sequence[Trial]) -> Weights:
        return fit_choices([trial.retrieved for trial in trials], SHORTLISTING, *self._start("shortlist"))

    def ranking(self, trials: Sequence[Trial]) -> Weights:
        """That no passage answers is one more option, which is right when none of the others is."""
        names = (*RANKING, NO_PASSAGE)
        nothing = dict.fromkeys(RANKING, 0.0) | {NO_PASSAGE: 1.0}
        choices = [
            [*((c.features, c.quote.source.id in t.right) for c in t.shortlist), (nothing, not t.right)]
            for t in trials
        ]
        return fit_choices(choices, names, *self._start("ranking"))

    def decision(self, ranked: Sequence[RankedTrial]) -> Weights:
        return fit_odds([(one.features, one.right) for one in ranked], DECIDING, *self._start("decision"))

    def _start(self, part: str) -> tuple[Weights, float]:
        # Another language model must earn its weight.
        return (getattr(self.prior, part) | {"reader": 0}, _STIFF) if self.prior else ({}, _LOOSE)


def ranked_under(trial: Trial, ranking: Weights) -> RankedTrial:
    ranked = rank(trial.shortlist, ranking)
    likely = {candidate.quote.source.id for candidate in likely_candidates(ranked)[:MAX_LIKELY]}
    wins = ranked.candidates[0].quote.source.id in trial.winners
    return RankedTrial(trial.label, trial.fold, ranked.features, wins, not likely.isdisjoint(trial.right))


def _folds(items: Sequence[_Folded]) -> Iterator[tuple[list[_Folded], list[_Folded]]]:
    """For each fold, the items outside it and those in it."""
    folds = sorted({item.fold for item in items})
    if len(folds) < 2:
        raise TooFewLabelsError("The labels need more groups: they all fall on one side of the split.")
    for fold in folds:
        yield [item for item in items if item.fold != fold], [item for item in items if item.fold == fold]


def _check_enough(ranked: Sequence[RankedTrial]) -> None:
    right = sum(one.right for one in ranked)
    if right < MIN_RIGHT or len(ranked) - right < MIN_WRONG:
        raise TooFewLabelsError(
            f"Too few labels. Leaving out numbers and doses, calibration needs {MIN_RIGHT} questions "
            f"that the best passage answers and {MIN_WRONG} that it does not. "
            f"These give {right} and {len(ranked) - right}."
        )


def _cosines(trials: Sequence[Trial]) -> tuple[list[float], list[float]]:
    """Cosines of each question with its own answer, and with that of a question on another document."""
    pairs = [(trial.label.gold[0].file, *trial.pair) for trial in trials if trial.pair]
    shuffled = [pairs[index] for index in np.random.default_rng(0).permutation(len(pairs))]
    unrelated = [
        float(one[1] @ other[2]) for one, other in zip(pairs, shuffled, strict=True) if one[0] != other[0]
    ]
    return [float(question @ passage) for _, question, passage in pairs], unrelated


def _summed(verdicts: Iterable[Verdict]) -> dict[str, Share]:
    return {name: share for name, share in metrics(list(verdicts)).items() if not name.startswith("found")}


def _lowest_threshold(curve: Sequence[tuple[float, dict[str, Share]]], target: float) -> float:
    for threshold, reached in curve:
        refused = reached["refused"]
        if (
            threshold >= _LOWEST_THRESHOLD
            and reached["precision"].interval(_CAUTION)[0] >= target
            and refused.count >= REFUSAL_TARGET * refused.total
        ):
            return threshold
    raise TooFewLabelsError(f"No threshold can be trusted to reach {target:.0%} precision on these labels.")
