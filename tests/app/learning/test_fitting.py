import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from app.learning.calibrating.fitting import fit_choices, fit_odds


def test_odds_match_scikit_learns_logistic_regression() -> None:
    rng = np.random.default_rng(0)
    x = rng.normal(size=(300, 2))
    y = x @ [2, -1] + rng.logistic(size=300) > 0
    cases = [({"a": a, "b": b}, bool(right)) for (a, b), right in zip(x, y, strict=True)]
    expected = LogisticRegression(C=0.5, fit_intercept=False, tol=1e-8).fit(x, y).coef_[0]
    assert list(fit_odds(cases, "ab", {}, 2).values()) == pytest.approx(expected, abs=2e-3)


def test_a_feature_that_says_nothing_keeps_its_prior_and_a_telling_one_gains() -> None:
    choices = [[({"telling": 1, "flat": 1}, True), ({"telling": 0, "flat": 1}, False)]] * 20
    choices += [[({"telling": 1, "flat": 0}, False)]]
    weights = fit_choices(choices, ["telling", "flat"], {"flat": 0.7}, 1)
    assert weights["flat"] == 0.7
    assert weights["telling"] > 1.5
