"""Vectors as 8-bit codes in FAISS: scanned flat while that is cheap, clustered (IVF) after."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import faiss
import numpy as np
from numpy.typing import NDArray

from index.catalogue.passages import Ids, Vectors
from index.search.fusion import Ranking

# A flat scan of this many takes a few milliseconds, and loses nothing.
MAX_FLAT_VECTORS = 50_000
RECALL_TARGET = 0.98
RECALL_AT = 10
# FAISS wants this many training vectors for each cluster.
MIN_VECTORS_PER_CLUSTER = 39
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
        """How many clusters an index of this size gets. 0 means a flat scan."""
        if self.kind == "flat" or (self.kind == "auto" and size <= MAX_FLAT_VECTORS):
            return 0
        return max(1, min(round(math.sqrt(size)), size // MIN_VECTORS_PER_CLUSTER))


class VectorIndex:
    """Finds the passages whose vectors are nearest to a question's.

    It never changes, so any number of threads may search it. What may not answer is filtered out of a search.
    It is made of parts with the same clusters: those mapped from files, and the newest in memory.
    """

    def __init__(self, training: Any, saved: Sequence[Any] = (), newest: Any = None) -> None:
        # Empty, and the pattern for every part.
        self._training = training
        self._newest = training if newest is None else newest
        self._saved = tuple(saved)

    @classmethod
    def trained_on(cls, sample: Vectors, clusters: int) -> "VectorIndex":
        """An empty index whose codes and clusters are fitted to the sample."""
        width, metric = sample.shape[1], faiss.METRIC_INNER_PRODUCT
        # Neighbours lie close in a large library. Coding each dimension's offset from the cluster's centre
        # lifted the best recall from 0.96 to 0.98 at 200,000 passages, but needs many vectors to train on.
        offsets = clusters > 1
        codes = faiss.ScalarQuantizer.QT_8bit if offsets else faiss.ScalarQuantizer.QT_8bit_uniform
        if clusters:
            index = faiss.IndexIVFScalarQuantizer(
                faiss.IndexFlatIP(width), width, clusters, codes, metric, offsets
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
    def mapped(cls, training: Path, parts: Iterable[Path]) -> "VectorIndex":
        """Opens an index by mapping its files into memory, which takes the same time at any size."""
        saved = [faiss.read_index(str(part), faiss.IO_FLAG_MMAP_IFC) for part in parts]
        return cls(faiss.read_index(str(training)), saved)

    def write_training(self, file: Path) -> None:
        _write(self._training, file)

    def write_unsaved(self, file: Path, along_with: Sequence[Path] = ()) -> None:
        """Writes the vectors that are only in memory, and those of some parts, as one part."""
        whole = faiss.clone_index(self._newest) if along_with else self._newest
        for part in along_with:
            whole.merge_from(faiss.read_index(str(part)), 0)
        _write(whole, file)

    @property
    def clusters(self) -> int:
        return int(getattr(self._training, "nlist", 0))

    @property
    def probes(self) -> int:
        return int(getattr(self._training, "nprobe", 0))

    @property
    def saved(self) -> list[int]:
        """The size of each part that is mapped from a file."""
        return [int(part.ntotal) for part in self._saved]

    @property
    def unsaved(self) -> int:
        return int(self._newest.ntotal)

    def __len__(self) -> int:
        return sum(self.saved) + self.unsaved

    def extended(self, batches: Iterable[tuple[Ids, Vectors]]) -> "VectorIndex":
        """A new index that holds these vectors too."""
        _keep_to_one_thread()
        newest = faiss.clone_index(self._newest)
        for ids, vectors in batches:
            newest.add_with_ids(vectors, ids)
        return VectorIndex(self._training, self._saved, newest)

    def holds(self, passage_id: int, vector: Vectors) -> bool:
        """Whether the passage is indexed. It would be in its nearest cluster, or by rounding the next."""
        return bool(self._best(vector, 1, faiss.IDSelectorRange(passage_id, passage_id + 1), 3))

    def search(
        self, vector: Vectors, count: int, allowed: NDArray[np.bool_], probes: int | None = None
    ) -> Ranking:
        """The nearest `count` passages, of those whose ids are set in the mask `allowed`."""
        bits = np.packbits(allowed, bitorder="little")
        selector = faiss.IDSelectorBitmap(len(bits), faiss.swig_ptr(bits))
        probes = probes or self.probes
        while True:
            found = self._best(vector, count, selector, probes)
            # The nearest clusters may hold only passages that are out of force, or out of scope.
            if len(found) == count or probes >= self.clusters:
                return found
            probes *= 2

    def choose_probes(self, sample: Vectors) -> None:
        """Sets the fewest probes that reach RECALL_TARGET on trial queries.

        Questions lie between clusters more often than passages do, so blends stand in for them.
        """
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
        self._training.nprobe = min(probes, self.clusters)

    def _best(self, vector: Vectors, count: int, selector: Any, probes: int) -> Ranking:
        _keep_to_one_thread()
        options = (
            faiss.SearchParametersIVF(sel=selector, nprobe=probes)
            if self.clusters
            else faiss.SearchParameters(sel=selector)
        )
        found: Ranking = []
        for part in (part for part in (*self._saved, self._newest) if part.ntotal):
            scores, ids = part.search(vector[None], count, params=options)
            found += [hit for hit in zip(ids[0].tolist(), scores[0].tolist(), strict=True) if hit[0] >= 0]
        return sorted(found, key=lambda hit: -hit[1])[:count]

    def _nearest(self, queries: Vectors, probes: int) -> list[list[int]]:
        _keep_to_one_thread()
        _, ids = self._newest.search(queries, RECALL_AT, params=faiss.SearchParametersIVF(nprobe=probes))
        return [[i for i in row if i >= 0] for row in ids.tolist()]


def _write(index: Any, file: Path) -> None:
    """Writes an index through Python, so that a full disk is an OSError like any other."""
    with file.open("wb") as stream:
        faiss.write_index(index, faiss.PyCallbackIOWriter(stream.write))


def _keep_to_one_thread() -> None:
    """Stops FAISS from starting threads.

    Under OMP_THREAD_LIMIT, which users of Tesseract set, it waits for ever for threads it never gets. The
    setting belongs to the calling thread, so it cannot be made just once.
    """
    faiss.omp_set_num_threads(1)


def recall(found: list[list[int]], truth: list[list[int]]) -> float:
    """The share of the true neighbours that were found, over all queries."""
    return sum(len({*a} & {*b}) for a, b in zip(found, truth, strict=True)) / sum(map(len, truth))
