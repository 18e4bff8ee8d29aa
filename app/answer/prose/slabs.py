"""Where a rule has a passage for each slab, a question that names a sum is for the one that holds it."""

import math
from collections.abc import Iterator, Sequence

import regex

from index.catalogue.passages import StoredPassage
from index.language.figures import folded_pattern
from index.language.folding import fold

_LAKHS = {"lakh": 1, "lac": 1, "लाख": 1, "लक्ष": 1, "crore": 100, fold("कोटी"): 100, "करोड": 100}
_SUM = rf"(?:(?:₹|rs|रु|रुपये)[. ]*)?(?<![\d.,])(?P<sum>\d+(?:\.\d+)?) ?(?P<unit>{'|'.join(_LAKHS)})\w*"
_NAMED = folded_pattern(_SUM)
_BOUND = folded_pattern(
    rf"(?:(?P<floor>above|more than|(?<!not )exceeding|beyond|over|>)"
    rf"|(?P<ceiling>up ?to|not exceeding|below|less than|≤|<)) ?{_SUM}"
    rf"|{_SUM}(?:(?<=पर्यंत\w*)(?P<ceiling>)| (?P<ceiling>पर्यंत|तक)|(?<=पेक्षा|वरील)(?! कमी)(?P<floor>))"
)
# Slabs of one rule stand within this many passages of each other.
_NEIGHBOURS = 3


def without_other_slabs(question: str, sources: Sequence[StoredPassage]) -> list[StoredPassage]:
    """A lone limit stays: "up to 2 lakh" does answer whether 5 lakh is allowed."""
    said = fold(question)
    sums = [_lakhs(match) for match in _NAMED.finditer(said)]
    if len(sums) != 1 or _BOUND.search(said):
        return list(sources)
    slabs = {source.id: list(_slabs(source.passage.text)) for source in sources}
    holding = [s for s in sources if any(low < sums[0] <= high for low, high in slabs[s.id])]

    def is_another(source: StoredPassage) -> bool:
        return source not in holding and any(
            other.document.id == source.document.id
            and other.passage.context == source.passage.context
            and abs(other.id - source.id) <= _NEIGHBOURS
            for other in holding
        )

    return [source for source in sources if not (slabs[source.id] and is_another(source))]


def _slabs(text: str) -> Iterator[tuple[float, float]]:
    """In lakhs. A floor pairs with the ceiling that follows it."""
    floor = None
    for bound in _BOUND.finditer(fold(text)):
        if bound["floor"] is None:
            yield floor or 0, _lakhs(bound)
        elif floor is not None:
            yield floor, math.inf
        floor = None if bound["floor"] is None else _lakhs(bound)
    if floor is not None:
        yield floor, math.inf


def _lakhs(match: regex.Match[str]) -> float:
    return float(match["sum"]) * _LAKHS[match["unit"]]
