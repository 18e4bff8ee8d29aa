"""Where a rule has a passage for each slab, a question that names an amount is for the one that holds it."""

import math
from collections.abc import Sequence

from index.catalogue.passages import StoredPassage
from index.language.ranges import Amount, Range, amounts_in, lone_period, ranges_in

# Slabs of one rule stand within this many passages of each other.
_NEIGHBOURS = {"prose": 3, "row": 8}


def amounts_asked(question: str) -> list[Amount]:
    """None for a question that names a range itself, since its words will find that."""
    return [] if ranges_in(question) else amounts_in(question)


def in_slab(asked: Sequence[Amount], source: StoredPassage) -> bool:
    """A row must hold both the sum and the period, where its cells have a range of each."""
    own = _cell_slabs(source) if asked else []
    kinds = {slab.period for slab in own} & {amount.period for amount in asked}
    held = {slab.period for slab in own if any(map(slab.holds, asked))}
    return kinds <= held and any(slab.holds(amount) for slab in _slabs(asked, source) for amount in asked)


def words_in_slab(asked: Sequence[Amount], source: StoredPassage) -> set[str]:
    """The question's words that a passage need not have, since they name an amount within its slab."""
    slabs = _slabs(asked, source) if in_slab(asked, source) else []
    return {word for amount in asked if any(slab.holds(amount) for slab in slabs) for word in amount.said}


def is_for_other_slab(asked: Sequence[Amount], source: StoredPassage) -> bool:
    return bool(_slabs(asked, source)) and not in_slab(asked, source)


def without_other_slabs(asked: Sequence[Amount], sources: Sequence[StoredPassage]) -> list[StoredPassage]:
    """A lone limit stays: "up to 2 lakh" does answer whether 5 lakh is allowed."""
    holding = [source for source in sources if in_slab(asked, source)]

    def is_another(source: StoredPassage) -> bool:
        return is_for_other_slab(asked, source) and any(
            other.document.id == source.document.id
            and other.passage.context == source.passage.context
            and abs(other.id - source.id) <= _NEIGHBOURS[source.passage.kind]
            for other in holding
        )

    return [source for source in sources if not is_another(source)]


def is_row_for_other_slab(asked: Sequence[Amount], source: StoredPassage) -> bool:
    """A rate "from 2 to 5 lakh" is no answer for 10 lakh, even where the table goes no higher."""
    closed = any(slab.low > 0 and slab.high < math.inf for slab in _slabs(asked, source))
    return source.passage.kind == "row" and closed and not in_slab(asked, source)


def _slabs(asked: Sequence[Amount], source: StoredPassage) -> list[Range]:
    """Its ranges of the kinds that are asked about."""
    if not (periods := {amount.period for amount in asked}):
        return []
    return [
        slab for slab in (*ranges_in(source.passage.text), *_cell_slabs(source)) if slab.period in periods
    ]


def _cell_slabs(source: StoredPassage) -> list[Range]:
    """Those of a row itself, without its columns' headings."""
    return [
        slab for cell in source.passage.cells for slab in (*ranges_in(cell.text), *lone_period(cell.text))
    ]
