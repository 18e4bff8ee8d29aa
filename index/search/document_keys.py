"""Keys under which the word index finds the few documents that may own or cite a number, or bear a name.

A number can be spelt in many ways, but its figures and their order survive them all.
"""

from index.language.references import reference_parts
from index.language.tokens import terms
from index.reading import Facts

# A year or a desk alone is shared by thousands of documents, and this many figures in a row by few.
_MAX_RUN_FIGURES = 3


def keys_of(facts: Facts) -> set[str]:
    """The keys that a document is indexed under."""
    keys = {signer_key(surname) for surname in terms(facts.signatory)[-1:]}
    for number in facts.numbers:
        keys |= {spelling_key(number), f"begins:{_opening(number)}"}
        keys |= {f"owns:{run}" for run in _runs(number)}
    return keys | {f"cites:{run}" for number in facts.cites for run in _runs(number)}


def owner_key(typed: str) -> str:
    """The key of each document with a number of which `typed` is the whole or a part."""
    return f"owns:{_opening(typed)}"


def citer_key(typed: str) -> str:
    """The key of each document that cites such a number."""
    return f"cites:{_opening(typed)}"


def keys_within(text: str) -> set[str]:
    """Keys of which each document holds one if its whole number is somewhere in the text."""
    return {f"begins:{run}" for run in _runs(text)}


def spelling_key(number: str) -> str:
    """The key of a number as a whole, for finding those that are a typing slip away."""
    return f"spelt:{''.join(reference_parts(number))}"


def signer_key(surname: str) -> str:
    return f"signed:{surname}"


def figures_of(text: str) -> list[str]:
    return [part for part in reference_parts(text) if part.isdigit()]


def _opening(text: str) -> str:
    return "/".join(figures_of(text)[:_MAX_RUN_FIGURES])


def _runs(text: str) -> set[str]:
    """Every short run of consecutive figures in a text."""
    figures, lengths = figures_of(text), range(1, _MAX_RUN_FIGURES + 1)
    return {"/".join(figures[start : start + length]) for start in range(len(figures)) for length in lengths}
