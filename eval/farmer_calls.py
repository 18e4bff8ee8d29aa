"""Sends a sample of farmers' questions to a running server's /text, and counts what comes of them."""

import json
import random
import secrets
from collections import Counter
from pathlib import Path
from typing import TextIO

import click
import httpx

from app.cli.terminal import open_services
from app.line.public_library import office_texts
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
    for outcome, names in _OUTCOMES.items():
        openings = (
            texts.say(name, code, source="", reason="") for name in names for code in ("en", "mr", "hi")
        )
        if any(opening in reply for opening in openings):
            return outcome
    return "other"


@click.command()
@click.argument("calls", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--url", required=True, help="A server on a copy of the library: the questions fill its queue.")
@click.option("--token", required=True, help="A gateway token.")
@click.option("--count", default=1000, show_default=True, type=click.IntRange(1))
@click.option("--save", type=click.File("w", "utf-8"), help="Write each question and its reply here.")
def main(calls: Path, url: str, token: str, count: int, save: TextIO | None) -> None:
    """CALLS has a JSON object with a "question" on each line. Each is a new person's first message."""
    questions = [json.loads(line)["question"] for line in calls.read_text("utf-8-sig").splitlines() if line]
    sample = random.Random(0).sample(questions, min(count, len(questions)))
    texts, outcomes = office_texts(open_services()), Counter[str]()
    with httpx.Client(base_url=url, headers={"Authorization": f"Bearer {token}"}, timeout=None) as client:
        for question in sample:
            response = client.post("/text", json={"from": secrets.token_hex(), "text": question})
            outcome = (
                outcome_of(response.text, texts) if response.is_success else f"error {response.status_code}"
            )
            outcomes[outcome] += 1
            if save:
                record = {"question": question, "outcome": outcome, "reply": response.text}
                print(json.dumps(record, ensure_ascii=False), file=save, flush=True)
    for outcome, times in outcomes.most_common():
        click.echo(f"{outcome:12}{times:6}{times / len(sample):8.1%}")


if __name__ == "__main__":
    main()
