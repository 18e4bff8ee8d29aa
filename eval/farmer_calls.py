"""Sends a sample of farmers' questions to a running server's /text, and counts what comes of them."""

import json
import random
import secrets
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import TextIO

import httpx

from app.line.texts import Texts

# The line's texts by which a reply is known. The first that fits decides.
_OUTCOMES = {
    "emergency": ("emergency",),
    "answered": ("source",),
    "asked back": ("which_crop",),
    "referred": ("weather", "prices"),
    "queued": ("no_answer", "no_dose", "unchecked"),
    "withdrawn": ("withdrawn",),
}


def outcome_of(reply: str, texts: Texts) -> str:
    """Tells what came of a question by which of the line's fixed texts its reply holds."""
    for outcome, names in _OUTCOMES.items():
        openings = (
            texts.say(name, code, source="", reason="") for name in names for code in ("en", "mr", "hi")
        )
        if any(opening in reply for opening in openings):
            return outcome
    return "other"


def sample_questions(calls: Path, count: int) -> list[str]:
    """Draws questions from a JSONL file of calls, the same ones on every run."""
    questions = [json.loads(line)["question"] for line in calls.read_text("utf-8-sig").splitlines() if line]
    return random.Random(0).sample(questions, min(count, len(questions)))


def count_outcomes(
    questions: Iterable[str], url: str, token: str, texts: Texts, save: TextIO | None
) -> Counter[str]:
    """Sends each question as a new person's first message, and counts the replies by outcome."""
    outcomes = Counter[str]()
    with httpx.Client(base_url=url, headers={"Authorization": f"Bearer {token}"}, timeout=None) as client:
        for question in questions:
            response = client.post("/text", json={"from": secrets.token_hex(), "text": question})
            outcome = (
                outcome_of(response.text, texts) if response.is_success else f"error {response.status_code}"
            )
            outcomes[outcome] += 1
            if save:
                record = {"question": question, "outcome": outcome, "reply": response.text}
                print(json.dumps(record, ensure_ascii=False), file=save, flush=True)
    return outcomes
