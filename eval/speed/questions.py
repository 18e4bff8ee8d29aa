"""The questions that a benchmark asks."""

import random
from pathlib import Path

from app.learning.calibrating.labels import Label, read_labels
from app.services import Services
from eval.probe import stand_in_questions

# Asked first and not timed, so that no timing includes loading a model.
WARM_UP = Label(question="What is the last date to apply for the scheme?", gold=())


def sample(services: Services, labels: Path | None, count: int) -> list[Label]:
    """Draws the same questions on every run. With no labels, passages' opening words stand in."""
    if labels is None:
        return [Label(question=question, gold=()) for question in stand_in_questions(services, count)]
    every = read_labels(labels)
    return random.Random(0).sample(every, min(count, len(every)))
