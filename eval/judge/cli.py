"""The `sandarbh-eval judge` commands. Each imports what is slow to load only when it runs."""

from contextlib import closing
from functools import reduce
from operator import add
from pathlib import Path
from typing import Any

import click

from app.cli.terminal import open_services, progress_bar, say
from app.services import Services
from app.settings import load_settings
from eval.needing_torch import need_torch
from index.errors import InvalidRequestError

_IN = click.Path(exists=True, dir_okay=False, path_type=Path)
_OUT = click.Path(dir_okay=False, writable=True, path_type=Path)


@click.group()
def judge() -> None:
    """Tune the reranker to judge whether a passage answers a question."""


@judge.command()
@click.argument("labels", type=_IN)
@click.option("--out", type=_OUT, required=True)
def examples(labels: Path, out: Path) -> None:
    """Write training examples from labelled questions on the library. They hold the documents' text."""
    from app.answer.finder import Finder
    from app.learning.calibrating.labels import read_labels
    from eval.answers import in_force_loader
    from eval.judge.examples import example_for

    services, asked = open_services(), read_labels(labels)
    in_force_on = in_force_loader(services)
    with closing(Finder(services)) as finder, progress_bar() as bar:
        made = [example_for(finder, in_force_on(label.as_of), label) for label in bar.track(asked)]
    lines = [f"{example.model_dump_json()}\n" for example in made if example]
    out.write_text("".join(lines), "utf-8")
    say(f"{len(lines)} of {len(asked)} questions made an example, in {out}.")


@judge.command()
@click.argument("files", metavar="EXAMPLES...", type=_IN, nargs=-1, required=True)
@click.option("--out", type=_OUT, required=True, help="The tuning. It is written after each epoch.")
@click.option("--epochs", type=click.IntRange(1), default=2, show_default=True)
@click.option("--most", type=click.IntRange(1), help="Use only a seeded sample of this many questions.")
@click.option("--start", type=_IN, help="An earlier tuning to go on from.")
def train(files: tuple[Path, ...], out: Path, epochs: int, most: int | None, start: Path | None) -> None:
    """Tune SANDARBH_RERANKER on examples."""
    need_torch()
    from eval.judge import training
    from eval.judge.examples import read_examples
    from index.models.store import checkpoint_of, weights_fingerprint
    from index.models.tuning import write_tuning

    settings = load_settings()
    source = checkpoint_of(settings.reranker)
    base = weights_fingerprint(source)
    earlier = _tuning_of(base, start) if start else {}
    model = training.CrossEncoder(source, settings.threads, earlier)
    taught = read_examples(files, most)
    training.train(model, taught, epochs, lambda: write_tuning(out, model.changes(), base))
    say(f"Tuned on {len(taught)} questions. To use it, set SANDARBH_RERANKER_TUNING={out}, and calibrate.")


@judge.command()
@click.argument("files", metavar="TUNINGS...", type=_IN, nargs=-1, required=True)
@click.option("--out", type=_OUT, required=True)
def mean(files: tuple[Path, ...], out: Path) -> None:
    """Write the mean of several tunings. It judges about as their votes would, at the cost of one."""
    from index.models.store import checkpoint_of, weights_fingerprint
    from index.models.tuning import write_tuning

    base = weights_fingerprint(checkpoint_of(load_settings().reranker))
    tunings = [_tuning_of(base, file) for file in files]
    names = sorted({name for tuning in tunings for name in tuning})
    summed = {name: reduce(add, (tuning[name] for tuning in tunings if name in tuning)) for name in names}
    write_tuning(out, {name: change / len(tunings) for name, change in summed.items()}, base)
    say(f"The mean of {len(tunings)} tunings is in {out}.")


def _tuning_of(base: str, file: Path) -> dict[str, Any]:
    from index.models.tuning import read_tuning

    if (changes := read_tuning(file, base)) is None:
        raise InvalidRequestError(f"{file} is a tuning of other weights than SANDARBH_RERANKER's.")
    return changes


@judge.command()
@click.argument("files", metavar="EXAMPLES...", type=_IN, nargs=-1, required=True)
@click.option("--untuned", is_flag=True, help="Score the publisher's weights instead.")
@click.option("--most", type=click.IntRange(1), help="Use only a seeded sample of this many questions.")
def score(files: tuple[Path, ...], untuned: bool, most: int | None) -> None:
    """Score the reranker alone, as it is served, on examples."""
    from eval.judge.examples import read_examples
    from eval.judge.scoring import score_judge
    from index.models.encoders import Reranker

    services = Services(load_settings())
    settings = services.settings
    reranker = (
        Reranker(settings.reranker, settings.models, settings.threads) if untuned else services.reranker
    )
    say(str(score_judge(reranker, read_examples(files, most))))
