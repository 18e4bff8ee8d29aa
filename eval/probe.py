"""Recall against exact search, and time, for each number of clusters probed."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from app.services import Services
from index.catalogue.in_force import Scope, load_in_force
from index.catalogue.passages import Ids, Vectors, count_published, passages_by_id, published_vectors
from index.errors import InvalidRequestError
from index.search.nearest import nearest
from index.search.vector_cache import build_vectors
from index.search.vectors import RECALL_AT, VectorIndex, VectorSettings, recall

_STAND_INS = 200
_STAND_IN_WORDS = 12


@dataclass(frozen=True)
class ProbeResult:
    # None is the flat scan.
    probes: int | None
    recall: float
    milliseconds: float
    note: str = ""


@dataclass(frozen=True)
class Sweep:
    passages: int
    clusters: int
    queries: str
    trials: list[ProbeResult]


def sweep(services: Services, questions: Sequence[str]) -> Sweep:
    """Measures a flat scan and a range of probe counts. With no questions, passages stand in for them."""
    queries = f"{len(questions)} questions"
    if not questions:
        questions = stand_in_questions(services, _STAND_INS)
        queries = f"the opening words of {len(questions)} passages"
    allowed, served = _in_force(services), services.indexes.current().vectors
    assert served is not None
    with services.catalogue.reading() as db:
        asked = np.array([services.embedder.embed_question(question) for question in questions])
        truth = exact_nearest(asked, published_vectors(db), allowed)
        clusters = served.clusters or VectorSettings("ivf").clusters_for(count_published(db))
        flat, clustered = (
            (build_vectors(db, 0), served) if served.clusters else (served, build_vectors(db, clusters))
        )

    def trial(index: VectorIndex, probes: int | None, note: str) -> ProbeResult:
        started = time.perf_counter()
        rankings = (
            nearest(services.catalogue, index, vector, RECALL_AT, allowed, probes) for vector in asked
        )
        found = [[passage_id for passage_id, _ in ranking] for ranking in rankings]
        return ProbeResult(
            probes, recall(found, truth), 1000 * (time.perf_counter() - started) / len(asked), note
        )

    chosen = min(services.settings.probes or clustered.probes, clusters)
    counts = sorted({*(2**power for power in range(clusters.bit_length())), chosen, clusters})
    mark = "in use" if served.clusters else "would be used with IVF"
    trials = [trial(clustered, probes, mark if probes == chosen else "") for probes in counts]
    trials.append(trial(flat, None, "" if served.clusters else "in use"))
    return Sweep(int(allowed.sum()), clusters, queries, trials)


def stand_in_questions(services: Services, count: int) -> list[str]:
    """The opening words of passages in force, the same on every run."""
    drawn = np.random.default_rng(0).permutation(np.flatnonzero(_in_force(services)))[:count]
    with services.catalogue.reading() as db:
        texts = [stored.passage.text for stored in passages_by_id(db, drawn.tolist()).values()]
    return [" ".join(text.split()[:_STAND_IN_WORDS]) for text in texts]


def exact_nearest(
    asked: Vectors, batches: Iterable[tuple[Ids, Vectors]], allowed: NDArray[np.bool_]
) -> list[list[int]]:
    """The true nearest passages to each question, by float arithmetic, a batch at a time."""
    best_ids, best_scores = np.empty((len(asked), 0), np.int64), np.empty((len(asked), 0), np.float32)
    for ids, vectors in batches:
        if not (kept := allowed[ids]).any():
            continue
        scores = np.hstack([best_scores, asked @ vectors[kept].T])
        candidates = np.hstack([best_ids, np.tile(ids[kept], (len(asked), 1))])
        order = np.argpartition(-scores, min(RECALL_AT, scores.shape[1]) - 1, axis=1)[:, :RECALL_AT]
        best_ids, best_scores = np.take_along_axis(candidates, order, 1), np.take_along_axis(scores, order, 1)
    return [list(row) for row in np.take_along_axis(best_ids, np.argsort(-best_scores, axis=1), 1).tolist()]


def table(result: Sweep) -> str:
    rows = (
        f"{trial.probes or 'flat':>8}  {trial.recall:9.3f}  {trial.milliseconds:10.2f}  {trial.note}".rstrip()
        for trial in result.trials
    )
    return "\n".join([_title(result), "  probes  recall@10  ms a query", *rows])


def plot(result: Sweep, file: Path) -> None:
    figure = Figure(figsize=(10, 4), layout="constrained")
    figure.suptitle(_title(result))
    *clustered, flat = result.trials
    counts = [trial.probes for trial in clustered]
    panels = (("recall", "recall@10 against exact search"), ("milliseconds", "ms a query"))
    for axes, (field, label) in zip(figure.subplots(1, 2), panels, strict=True):
        axes.plot(counts, [getattr(trial, field) for trial in clustered], marker="o", label="IVF")
        axes.axhline(getattr(flat, field), color="grey", linestyle="--", label=f"flat scan {flat.note}")
        for trial in clustered:
            if trial.note:
                axes.axvline(trial.probes, color="firebrick", label=f"{trial.probes} probes {trial.note}")
        axes.set_xscale("log", base=2)
        axes.xaxis.set_major_formatter("{x:g}")
        axes.set(xlabel="clusters probed", ylabel=label)
        axes.legend()
    try:
        figure.savefig(file, dpi=110)
    except ValueError as error:
        raise InvalidRequestError(f"The plot cannot be saved as {file}: {error}") from error


def _in_force(services: Services) -> NDArray[np.bool_]:
    with services.catalogue.reading() as db:
        allowed = load_in_force(db, Scope(), services.today()).answering
    if not allowed.any():
        raise InvalidRequestError("The library has no passage in force. Add documents first.")
    return allowed


def _title(result: Sweep) -> str:
    return f"{result.passages} passages in force, {result.clusters} clusters; asked with {result.queries}"
