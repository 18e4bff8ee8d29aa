"""Tuning the reranker, from labels to the model that is served."""

import csv
import json
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from app.learning.calibrating.labels import read_labels
from eval.cli import main
from eval.judge.examples import Example, read_examples
from eval.judge.scoring import JudgeScore, score_judge
from index.models.encoders import Reranker
from index.models.store import checkpoint_of, weights_fingerprint
from index.models.tuning import read_tuning, write_tuning
from tests.library import add_document

LIBRARIES = Path(__file__).parents[2] / "eval/judge/libraries"


def test_every_question_names_a_listed_source_and_a_quarter_have_no_answer():
    with (LIBRARIES / "sources.csv").open(encoding="utf-8") as sheet:
        listed = {(row["library"], row["file"]) for row in csv.DictReader(sheet)}
    labels = [
        (name, label)
        for name in {name for name, _ in listed}
        for label in read_labels(LIBRARIES / f"{name}.jsonl")
    ]
    assert {(name, gold.file) for name, label in labels for gold in label.gold} <= listed
    assert len(labels) > 5_000
    assert sum(not label.gold for _, label in labels) > len(labels) / 4


def test_a_tuning_keeps_each_change_to_a_hundredth_and_fits_only_its_own_weights(tmp_path):
    changes = {"matrix": np.random.default_rng(0).normal(size=(4, 9)), "bias": np.array([0.0, -2.0])}
    write_tuning(tmp_path / "tuning", changes, "base")
    for name, change in read_tuning(tmp_path / "tuning", "base").items():
        assert change == pytest.approx(changes[name], abs=np.abs(changes[name]).max() / 100)
    assert read_tuning(tmp_path / "tuning", "another") is None


def test_the_mean_of_tunings_counts_a_weight_that_one_lacks_as_unchanged(models, tmp_path, monkeypatch):
    base = weights_fingerprint(checkpoint_of(models.plain.settings.reranker))
    write_tuning(tmp_path / "a", {"bias": np.array([2.0, 4.0])}, base)
    write_tuning(tmp_path / "b", {"bias": np.array([0.0, 4.0]), "cues": np.array([6.0])}, base)
    write_tuning(tmp_path / "other", {"bias": np.array([0.0, 4.0])}, "another")
    monkeypatch.chdir(tmp_path)
    assert CliRunner().invoke(main, ["judge", "mean", "a", "b", "--out", "mean"]).exit_code == 0
    found = read_tuning(tmp_path / "mean", base)
    assert [*found["bias"], *found["cues"]] == pytest.approx([1, 4, 3], abs=0.05)
    assert "other weights" in CliRunner().invoke(main, ["judge", "mean", "a", "other", "--out", "x"]).output


@pytest.mark.slow
def test_training_teaches_the_served_model_what_the_labels_say(services, tmp_path, monkeypatch):
    # The label is for the passage that the publisher's model does not prefer.
    texts = ("The annual rent of a small locker is ₹ 850.", "Keys are kept in the strong room.")
    add_document(services, "lockers.pdf", *texts, title="Lockers")
    label = {
        "question": "annual rent of a locker",
        "gold": [{"file": "lockers.pdf", "page": 1}],
        "must": ["strong room"],
    }
    (tmp_path / "labels.jsonl").write_text(json.dumps(label))
    monkeypatch.setattr("app.cli.terminal.Services", lambda _settings, create: services)
    monkeypatch.chdir(tmp_path)
    for command in (
        "examples labels.jsonl --out examples.jsonl",
        "train examples.jsonl --out tuning --epochs 12",
    ):
        assert CliRunner().invoke(main, ["judge", *command.split()], catch_exceptions=False).exit_code == 0
    (example,) = read_examples([tmp_path / "examples.jsonl"], None)
    pairs = [*example.right, *example.wrong]
    tuned = Reranker(services.settings.reranker, tmp_path / "models", 1, tmp_path / "tuning")
    (right_before, wrong_before), (right, wrong) = services.reranker.score(pairs), tuned.score(pairs)
    assert right_before < wrong_before
    assert wrong < 0 < right
    assert tuned.fingerprint != services.reranker.fingerprint


def test_the_score_counts_right_leaders_and_how_well_they_are_told_from_wrong_ones():
    class Stated:
        def score(self, pairs):
            return [float(passage) for _, passage, _ in pairs]

    def example(right, wrong):
        return Example(right=[("", str(n)) for n in right], wrong=[("", str(n)) for n in wrong])

    examples = [example([9], [1]), example([2], [1]), example([0], [5]), example([], [1])]
    assert score_judge(Stated(), examples) == JudgeScore(
        answerable=3, right_first=2, auc=0.75, right_when_precise=1
    )
