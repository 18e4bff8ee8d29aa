"""Fits weights by maximum likelihood, held towards a prior so that few labels cannot pull them far."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from index.search.calibration import Features, Weights

# One question's options, each with whether it is right.
Choice = Sequence[tuple[Features, bool]]


def fit_choices(choices: Sequence[Choice], names: Sequence[str], prior: Weights, stiffness: float) -> Weights:
    """A softmax over each question's options, any right one of which will do."""
    useful = [choice for choice in choices if any(right for _, right in choice)]
    x = np.array([[features[n] for n in names] for choice in useful for features, _ in choice], float)
    x = x.reshape(-1, len(names))
    y = np.array([right for choice in useful for _, right in choice], float)
    question = np.repeat(np.arange(len(useful)), [len(choice) for choice in useful]).astype(int)
    start = np.array([prior.get(name, 0) for name in names], float)

    def loss(w: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        odds = np.exp(np.clip(x @ w, -60, 60))
        total, good = np.bincount(question, odds), np.bincount(question, odds * y)
        slope = x.T @ (odds / total[question] - odds * y / good[question])
        drift = w - start
        return np.log(total / good).sum() + stiffness * drift @ drift / 2, slope + stiffness * drift

    # A language model that knows no better than the rest gets no say, rather than a contrary one.
    bounds = [(0 if name == "reader" else None, None) for name in names]
    fitted = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds).x
    return {name: round(float(weight), 3) for name, weight in zip(names, fitted, strict=True)}


def fit_odds(
    cases: Sequence[tuple[Features, bool]], names: Sequence[str], prior: Weights, stiffness: float
) -> Weights:
    """Logistic regression, which is a choice between each case and an option with no signals."""
    return fit_choices(
        [[(features, right), (dict.fromkeys(names, 0.0), not right)] for features, right in cases],
        names,
        prior,
        stiffness,
    )
