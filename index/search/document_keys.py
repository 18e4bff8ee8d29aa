"""Keys under which the word index finds the few documents that may own or cite a number, or bear a name.

A number can be spelt in many ways, but its figures and their order survive them all.
"""

from index.language.references import reference_parts
from index.language.tokens import terms
from index.reading import Facts

# A year or a desk alone is shared by thousands of documents, and this many figures in a row by few.
_RUN = 3


def keys_of(facts: Facts) -> set[str]:
    keys = {signer_key(surname) for surname in terms(facts.signatory)[-1:]}
    for number in facts.numbers:
        keys |= {spelling_key(number), f"begins:{_opening(number)}"}
        keys |= {f"owns:{run}" for run in _runs(number)}
    return keys | {f"cites:{run}" for number in facts.cites for run in _runs(number)}


def owner_key(typed: str) -> str:
    """Held by each document with a number of which `typed` is the whole or a part."""
    return f"owns:{_opening(typed)}"


def citer_key(typed: str) -> str:
    return f"cites:{_opening(typed)}"


def keys_within(text: str) -> set[str]:
    """One is held by each document whose whole number is somewhere in the text."""
    return {f"begins:{run}" for run in _runs(text)}


def spelling_key(number: str) -> str:
    return f"spelt:{''.join(reference_parts(number))}"


def signer_key(surname: str) -> str:
    return f"signed:{surname}"


def figures_of(text: str) -> list[str]:
    return [part for part in reference_parts(text) if part.isdigit()]


def _opening(text: str) -> str:
    return "/".join(figures_of(text)[:_RUN])


def _runs(text: str) -> set[str]:
    figures = figures_of(text)
    return {"/".join(figures[at : at + 1 + more]) for at in range(len(figures)) for more in range(_RUN)}
