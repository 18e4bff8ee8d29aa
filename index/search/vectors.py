"""Vectors as 8-bit codes in FAISS: scanned flat while that is cheap, clustered (IVF) after."""

import math
import threading
from dataclasses import dataclass
from typing import Any, Literal

import faiss
import numpy as np
from numpy.typing import NDArray

from index.catalogue.passages import Ids, Vectors
from index.search.fusion import Ranking

# A flat scan of this many takes a few milliseconds, and loses nothing.
FLAT_UP_TO = 50_000
RECALL_TARGET = 0.98
RECALL_AT = 10
# FAISS wants this many training vectors for each cluster.
POINTS_A_CLUSTER = 39
# Room in the codes' range for vectors that arrive after training.
_RANGE_MARGIN = 0.1
_TRIAL_QUERIES = 400
# Blends alone choose too few probes for real questions, some of which are like no passage at all.
_STRAY_QUERIES = _TRIAL_QUERIES // 4


@dataclass(frozen=True)
class VectorSettings:
    kind: Literal["auto", "flat", "ivf"] = "auto"
    # None picks the fewest that reach RECALL_TARGET.
    probes: int | None = None

    def clusters_for(self, size: int) -> int:
        """0 means a flat scan."""
        if self.kind == "flat" or (self.kind == "auto" and size <= FLAT_UP_TO):
            return 0
        return max(1, min(round(math.sqrt(size)), size // POINTS_A_CLUSTER))


class VectorIndex:
    """Vectors are only ever added. Those that may no longer answer are filtered out of each search."""

    def __init__(self, index: Any) -> None:
        self._index = index
        # FAISS may search from many threads, but not while one adds.
        self._lock = threading.Lock()

    @classmethod
    def trained_on(cls, sample: Vectors, clusters: int) -> "VectorIndex":
        width, codes, metric = (
            sample.shape[1],
            faiss.ScalarQuantizer.QT_8bit_uniform,
            faiss.METRIC_INNER_PRODUCT,
        )
        if clusters:
            index = faiss.IndexIVFScalarQuantizer(
                faiss.IndexFlatIP(width), width, clusters, codes, metric, False
            )
            index.cp.spherical = True
            index.cp.min_points_per_centroid = 1  # One cluster of a few vectors is fine; FAISS would warn.
        else:
            index = faiss.IndexScalarQuantizer(width, codes, metric)
        index.sq.rangestat_arg = _RANGE_MARGIN
        _keep_to_one_thread()
        index.train(sample)
        return cls(index if clusters else faiss.IndexIDMap(index))

    @classmethod
    def from_bytes(cls, data: bytes) -> "VectorIndex":
        return cls(faiss.deserialize_index(np.frombuffer(data, np.uint8)))

    def to_bytes(self) -> bytes:
        with self._lock:
            return bytes(faiss.serialize_index(self._index))

    @property
    def clusters(self) -> int:
        return int(getattr(self._index, "nlist", 0))

    @property
    def probes(self) -> int:
        return int(getattr(self._index, "nprobe", 0))

    def __len__(self) -> int:
        return int(self._index.ntotal)

    def add(self, ids: Ids, vectors: Vectors) -> None:
        _keep_to_one_thread()
        with self._lock:
            self._index.add_with_ids(vectors, ids)

    def search(
        self, vector: Vectors, count: int, allowed: NDArray[np.bool_], probes: int | None = None
    ) -> Ranking:
        _keep_to_one_thread()
        bits = np.packbits(allowed, bitorder="little")
        selector = faiss.IDSelectorBitmap(len(bits), faiss.swig_ptr(bits))
        probes = probes or self.probes
        while True:
            options = (
                faiss.SearchParametersIVF(sel=selector, nprobe=probes)
                if self.clusters
                else faiss.SearchParameters(sel=selector)
            )
            with self._lock:
                scores, ids = self._index.search(vector[None], count, params=options)
            found = [(int(i), float(score)) for i, score in zip(ids[0], scores[0], strict=True) if i >= 0]
            # The nearest clusters may hold only passages that are out of force, or out of scope.
            if len(found) == count or probes >= self.clusters:
                return found
            probes *= 2

    def choose_probes(self, sample: Vectors) -> None:
        """Questions lie between clusters more often than passages do, so blends stand in for them."""
        if not self.clusters:
            return
        random = np.random.default_rng(0)
        picks = random.integers(len(sample), size=(2, _TRIAL_QUERIES))
        queries = sample[picks[0]] + sample[picks[1]]
        queries[:_STRAY_QUERIES] = random.normal(size=(_STRAY_QUERIES, sample.shape[1]))
        truth = self._nearest(queries, self.clusters)
        probes = 1
        while probes < self.clusters and recall(self._nearest(queries, probes), truth) < RECALL_TARGET:
            probes = math.ceil(probes * 1.25)
        self._index.nprobe = min(probes, self.clusters)

    def _nearest(self, queries: Vectors, probes: int) -> list[list[int]]:
        _keep_to_one_thread()
        _, ids = self._index.search(queries, RECALL_AT, params=faiss.SearchParametersIVF(nprobe=probes))
        return [[i for i in row if i >= 0] for row in ids.tolist()]


def _keep_to_one_thread() -> None:
    """Under OMP_THREAD_LIMIT, which users of Tesseract set, FAISS waits for ever for threads it never gets.

    The setting belongs to the calling thread, so it cannot be made just once.
    """
    faiss.omp_set_num_threads(1)


def recall(found: list[list[int]], truth: list[list[int]]) -> float:
    return sum(len({*a} & {*b}) for a, b in zip(found, truth, strict=True)) / sum(map(len, truth))
