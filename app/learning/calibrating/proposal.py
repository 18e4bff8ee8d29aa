"""Fits a calibration for a precision target, judging it only on questions that it was not fitted on."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import TypeVar

import numpy as np

from app.answer.finder import Finder
from app.answer.prose.deciding import confidence, rank
from app.answer.prose.feature_names import CANDIDATE_FEATURES, DECIDING, NO_PASSAGE, WORD_FEATURES
from app.learning.calibrating.fitting import fit_choices, fit_odds
from app.learning.calibrating.labels import Label
from app.learning.calibrating.scoring import Share, Verdict, is_right, metrics
from app.learning.calibrating.trials import Trial, run_trial
from index.catalogue.in_force import InForce
from index.errors import InvalidRequestError
from index.search.calibration import Calibration, Features, Weights, shipped_calibration, weigh

FOLDS = 5
PRECISION_TARGET = 0.9
REFUSAL_TARGET = 0.95
# Of searched questions: those that the best passage answers, and those that it does not.
MIN_RIGHT, MIN_WRONG = 40, 20
# With fewer answerable questions than this, the weights start from the shipped ones and stay near them.
ENOUGH_ALONE = 300
_LOOSE, _STIFF = 0.7, 3.0
# The precision target must hold this many standard errors below the estimate.
_CAUTION = 1.28
# The cosine is a weak signal, so its gate may lose only this share of the passages that answer. Labels
# that echo the documents' words would still set it too high, so it also lets half the unrelated pairs by.
_LOST_AT_GATE = 0.01
# "No passage answers" is given the score that this share of the right passages fall short of.
_BELOW_NOTHING = 0.1
# However easy the labels, nothing is sent that is likelier wrong than right.
_LOWEST_THRESHOLD = 0.5


class TooFewLabelsError(InvalidRequestError):
    pass


@dataclass(frozen=True)
class Led:
    """A searched question's leader under some weights."""

    label: Label
    features: Features
    right: bool


_Labelled = TypeVar("_Labelled", Trial, Led)


@dataclass(frozen=True)
class Proposal:
    calibration: Calibration
    # On the labels given: under the calibration in use, and cross-validated under this one.
    before: dict[str, Share]
    after: dict[str, Share]
    verdicts: list[tuple[Label, Verdict]]
    # Each threshold tried, with its cross-validated figures.
    curve: list[tuple[float, dict[str, Share]]]
    matching_cosines: list[float]
    unrelated_cosines: list[float]


def propose(
    finder: Finder,
    in_force_for: Callable[[date | None], InForce],
    labels: Iterable[Label],
    target: float = PRECISION_TARGET,
) -> Proposal:
    return propose_from(
        finder, [run_trial(finder, in_force_for(label.as_of), label) for label in labels], target
    )


def propose_from(finder: Finder, trials: Sequence[Trial], target: float) -> Proposal:
    searched = [trial for trial in trials if not trial.settled]
    settled = [(trial.label, trial.settled) for trial in trials if trial.settled]
    search = finder.search
    now = [_led(trial, search.ranking) for trial in searched]
    _check_enough(now)
    alone = sum(bool(trial.label.gold) for trial in searched) >= ENOUGH_ALONE
    fitter = _Fitter(None if alone else shipped_calibration())

    # Each question is ranked, and then judged, by weights fitted without its group.
    led: list[Led] = []
    for others, asked in _folds(searched):
        ranking = fitter.ranking(others)
        led += [_led(trial, ranking) for trial in asked]
    matching, unrelated = _cosines(searched)
    fitted = Calibration(
        models={
            **finder.models,
            "reader": finder.language_model.fingerprint if finder.language_model else None,
        },
        questions=len(trials),
        precision_target=target,
        shortlist=fitter.shortlist(searched),
        ranking=fitter.ranking(searched),
        decision=fitter.decision(led),
        cosine_cutoff=round(float(min(np.quantile(matching, _LOST_AT_GATE), np.median(unrelated or [0]))), 3),
        threshold=1,
    )
    sure = []
    for rest, held in _folds(led):
        without = fitted.model_copy(update={"decision": fitter.decision(rest)})
        sure += [(one, confidence(one.features, without)) for one in held]

    def verdicts(confidences: Iterable[tuple[Led, float]], threshold: float) -> list[tuple[Label, Verdict]]:
        given = ((one, value >= threshold) for one, value in confidences)
        return [
            *settled,
            *((o.label, Verdict(bool(o.label.gold), said, said and o.right)) for o, said in given),
        ]

    curve = [(step / 100, _decided(verdicts(sure, step / 100))) for step in range(5, 100)]
    threshold = _lowest_threshold(curve, target)
    before = verdicts(((one, search.confidence(one.features)) for one in now), search.threshold)
    return Proposal(
        calibration=fitted.model_copy(update={"threshold": threshold}),
        before=_decided(before),
        after=dict(curve)[threshold],
        verdicts=verdicts(sure, threshold),
        curve=curve,
        matching_cosines=matching,
        unrelated_cosines=unrelated,
    )


@dataclass(frozen=True)
class _Fitter:
    prior: Calibration | None

    def shortlist(self, trials: Sequence[Trial]) -> Weights:
        choices = [[(c.features, is_right(t.label, c.quote)) for c in t.retrieved] for t in trials]
        return fit_choices(choices, WORD_FEATURES, *self._start("shortlist"))

    def ranking(self, trials: Sequence[Trial]) -> Weights:
        choices = [[(c.features, is_right(t.label, c.quote)) for c in t.shortlist] for t in trials]
        ranking = fit_choices(choices, CANDIDATE_FEATURES, *self._start("ranking"))
        rights = [weigh(ranking, features) for choice in choices for features, right in choice if right]
        return ranking | {NO_PASSAGE: round(float(np.quantile(rights, _BELOW_NOTHING)), 3)}

    def decision(self, led: Sequence[Led]) -> Weights:
        return fit_odds([(one.features, one.right) for one in led], DECIDING, *self._start("decision"))

    def _start(self, part: str) -> tuple[Weights, float]:
        # Another reader must earn its weight.
        return (getattr(self.prior, part) | {"reader": 0}, _STIFF) if self.prior else ({}, _LOOSE)


def _led(trial: Trial, ranking: Weights) -> Led:
    ranked = rank(trial.shortlist, ranking)
    return Led(trial.label, ranked.features, ranked.candidates[0].quote.source.id in trial.winners)


def _folds(items: Sequence[_Labelled]) -> Iterator[tuple[list[_Labelled], list[_Labelled]]]:
    for fold in range(FOLDS):
        held = [item for item in items if item.label.draw % FOLDS == fold]
        if len(held) == len(items):
            raise TooFewLabelsError("The labels need more groups: they all fall on one side of the split.")
        yield [item for item in items if item.label.draw % FOLDS != fold], held


def _check_enough(led: Sequence[Led]) -> None:
    right = sum(one.right for one in led)
    if right < MIN_RIGHT or len(led) - right < MIN_WRONG:
        raise TooFewLabelsError(
            f"Too few labels. Leaving out numbers and doses, calibration needs {MIN_RIGHT} questions "
            f"that the best passage answers and {MIN_WRONG} that it does not. "
            f"These give {right} and {len(led) - right}."
        )


def _cosines(trials: Sequence[Trial]) -> tuple[list[float], list[float]]:
    """Of each question with its own answer, and with the answer to a question on another document."""
    pairs = [(trial.label.gold[0].file, *trial.pair) for trial in trials if trial.pair]
    shuffled = [pairs[at] for at in np.random.default_rng(0).permutation(len(pairs))]
    unrelated = [
        float(one[1] @ other[2]) for one, other in zip(pairs, shuffled, strict=True) if one[0] != other[0]
    ]
    return [float(question @ passage) for _, question, passage in pairs], unrelated


def _decided(verdicts: Iterable[tuple[Label, Verdict]]) -> dict[str, Share]:
    summed = metrics([verdict for _, verdict in verdicts])
    return {name: summed[name] for name in ("right", "precision", "refused")}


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
