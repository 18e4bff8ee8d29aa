"""The passages nearest to a vector. A clustered index finds them, and their stored vectors order them."""

import numpy as np
from numpy.typing import NDArray

from index.catalogue.database import Catalogue
from index.catalogue.passages import Vectors, published_vectors
from index.catalogue.schema import passages
from index.search.fusion import Ranking
from index.search.vectors import VectorIndex

# Among millions, neighbours lie closer than the codes can tell apart, but they miss by only a few places.
_EXTRA_CANDIDATES = 10


def nearest(
    catalogue: Catalogue,
    index: VectorIndex,
    vector: Vectors,
    count: int,
    allowed: NDArray[np.bool_],
    probes: int | None = None,
) -> Ranking:
    if not index.clusters:
        return index.search(vector, count, allowed)
    found = dict(index.search(vector, count + _EXTRA_CANDIDATES, allowed, probes))
    with catalogue.reading() as db:
        for ids, stored in published_vectors(db, passages.c.id.in_(list(found))):
            found.update(zip(ids.tolist(), (stored @ vector).tolist(), strict=True))
    return sorted(found.items(), key=lambda hit: (-hit[1], hit[0]))[:count]
