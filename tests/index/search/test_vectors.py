"""The 8-bit indexes against exact search in floats."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from index.search.vectors import (
    MAX_FLAT_VECTORS,
    MIN_VECTORS_PER_CLUSTER,
    VectorIndex,
    VectorSettings,
    recall,
)
from tests.index.search.libraries import draw_vectors

QUERIES = draw_vectors(60, seed=0)
VECTORS = draw_vectors(3000, seed=1)
EVERYTHING = np.ones(3000, bool)


def build(size: int, kind: str) -> VectorIndex:
    index = VectorIndex.trained_on(VECTORS[:size], VectorSettings(kind).clusters_for(size))
    index = index.extended([(np.arange(size), VECTORS[:size])])
    index.choose_probes(VECTORS[:size])
    return index


def recall_of(index: VectorIndex, allowed: np.ndarray = EVERYTHING, probes: int | None = None) -> float:
    ids = np.flatnonzero(allowed[: len(index)])
    exact = ids[np.argsort(-QUERIES @ VECTORS[ids].T)[:, :10]].tolist()
    return recall(
        [[passage_id for passage_id, _ in index.search(query, 10, allowed, probes)] for query in QUERIES],
        exact,
    )


@pytest.mark.parametrize("kind", ["flat", "ivf"])
@pytest.mark.parametrize("size", [1, 50, 3000])
def test_neighbours_and_cosines_are_those_of_exact_search(kind, size, capfd):
    index = build(size, kind)
    assert bool(index.clusters) == (kind == "ivf")
    assert recall_of(index) >= 0.97
    ids, scores = map(list, zip(*index.search(QUERIES[0], 10, EVERYTHING), strict=True))
    assert len(ids) == min(size, 10)
    assert scores == sorted(scores, reverse=True) == pytest.approx(VECTORS[ids] @ QUERIES[0], abs=0.003)
    assert not capfd.readouterr().err


def test_a_fixed_probe_count_is_obeyed_and_the_chosen_one_saves_work():
    index = build(3000, "ivf")
    assert 1 < index.probes < index.clusters
    assert recall_of(index, probes=1) < recall_of(index) <= recall_of(index, probes=index.clusters)
    assert recall_of(index, probes=10 * index.clusters) >= recall_of(build(3000, "flat"))


@pytest.mark.parametrize("kind", ["flat", "ivf"])
def test_the_filter_comes_before_the_top_ten(kind):
    index, allowed = build(3000, kind), np.zeros(3000, bool)
    assert index.search(QUERIES[0], 10, allowed) == index.search(QUERIES[0], 10, allowed[:0]) == []
    farthest = np.argsort(VECTORS @ QUERIES[0])[:7]
    allowed[farthest] = True
    assert {passage_id for passage_id, _ in index.search(QUERIES[0], 10, allowed, probes=1)} == set(farthest)


@pytest.mark.parametrize("kind", ["flat", "ivf"])
def test_a_passage_newer_than_the_filter_is_left_out(kind):
    assert {passage_id for passage_id, _ in build(50, kind).search(QUERIES[0], 50, np.ones(11, bool))} == set(
        range(11)
    )


@pytest.mark.parametrize("kind", ["flat", "ivf"])
def test_an_index_in_parts_finds_what_it_would_find_whole(kind, tmp_path):
    training, first, second, joined = (tmp_path / name for name in ("training", "first", "second", "joined"))
    batches = [(ids, VECTORS[ids]) for ids in np.split(np.arange(2000, 3000), [300, 700])]
    index = build(2000, kind)
    index.write_training(training)
    index.write_unsaved(first)
    VectorIndex.mapped(training, [first]).extended(batches[:1]).write_unsaved(second)
    VectorIndex.mapped(training, [first, second]).extended(batches[1:2]).write_unsaved(joined, [second])
    parted, whole = (
        VectorIndex.mapped(training, [first, joined]).extended(batches[2:]),
        index.extended(batches),
    )
    assert (parted.saved, parted.unsaved, len(index)) == ([2000, 700], 300, 2000)
    assert (parted.clusters, parted.probes) == (index.clusters, index.probes)
    for query in QUERIES:
        assert parted.search(query, 10, EVERYTHING) == whole.search(query, 10, EVERYTHING)
    assert all(parted.holds(passage_id, VECTORS[passage_id]) for passage_id in range(0, 3000, 7))
    assert not index.holds(2000, VECTORS[0])


@pytest.mark.slow
def test_training_ends_in_any_thread_under_the_thread_limit_that_tesseract_users_set():
    code = """
from concurrent.futures import ThreadPoolExecutor
from tests.index.search.test_vectors import build
print(len(ThreadPoolExecutor().submit(build, 3000, "ivf").result()))
"""
    limited = os.environ | {"OMP_THREAD_LIMIT": "1", "OMP_NUM_THREADS": "2"}
    root = Path(__file__).parents[3]
    assert (
        subprocess.check_output([sys.executable, "-c", code], env=limited, cwd=root, timeout=120) == b"3000\n"
    )


def test_only_a_large_library_is_clustered_unless_the_settings_say():
    assert VectorSettings().clusters_for(MAX_FLAT_VECTORS) == VectorSettings("flat").clusters_for(10**6) == 0
    assert VectorSettings().clusters_for(10**6) == 1000
    assert VectorSettings("ivf").clusters_for(3 * MIN_VECTORS_PER_CLUSTER) == 3
