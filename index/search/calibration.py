"""How much each feature counts, and how sure an answer must be. `sandarbh-eval calibrate` fits it."""

import hashlib
import logging
import math
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path

from pydantic import BaseModel, ValidationError

from index.errors import InvalidRequestError

log = logging.getLogger(__name__)

FILE_NAME = "calibration.json"

Features = Mapping[str, float]
Weights = dict[str, float]


class Calibration(BaseModel, frozen=True):
    # Fingerprints of the embedder, the reranker and the reader (None if it was off).
    models: dict[str, str | None]
    questions: int
    precision_target: float
    # Order the candidates before the reranker has seen them, and after.
    shortlist: Weights
    ranking: Weights
    # The log odds that the leader is right.
    decision: Weights
    cosine_cutoff: float
    threshold: float
    # The probability that some candidate answers, from which passages are offered as likely.
    likely_threshold: float = 0.5

    @property
    def name(self) -> str:
        return hashlib.sha256(self.model_dump_json().encode()).hexdigest()[:12]

    def suits(self, models: Mapping[str, str | None]) -> bool:
        """Whether it was fitted on these encoders. Another language model spoils only its own weight."""
        return all(self.models[role] == models[role] for role in ("embedder", "reranker"))

    def as_file(self) -> bytes:
        return f"{self.model_dump_json(indent=2)}\n".encode()


def weigh(weights: Weights, features: Features) -> float:
    """The weighted sum. A weight for a feature that is not there is a fault, and never counts as 0."""
    return sum(weight * features[name] for name, weight in weights.items())


def sigmoid(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2


@cache
def shipped_calibration() -> Calibration:
    return read_calibration((Path(__file__).parent / FILE_NAME).read_bytes())


def load_calibration(
    files: Mapping[str, bytes], can_use: Callable[[Calibration], bool]
) -> Calibration | None:
    """The office's own if it can be used, else the shipped one if that can."""
    if FILE_NAME in files:
        own = read_calibration(files[FILE_NAME])
        if can_use(own):
            return own
        log.warning("The office's own calibration was fitted on other models, and is not used.")
    if can_use(shipped_calibration()):
        return shipped_calibration()
    log.warning(
        "No calibration fits these models, so few questions get an answer. Run `sandarbh-eval calibrate`."
    )
    return None


def read_calibration(content: bytes) -> Calibration:
    try:
        return Calibration.model_validate_json(content)
    except ValidationError as error:
        raise InvalidRequestError(
            f"{FILE_NAME} is not a calibration. Remove it, or calibrate again."
        ) from error
