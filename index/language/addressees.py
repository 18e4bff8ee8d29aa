"""The kinds of lender that a circular is for, and whether two are addressed to any of the same."""

from functools import lru_cache

import regex

from index.language.tokens import terms
from index.language.word_lists import word_list

_EXCLUDED = regex.compile(r"(?i)\b(?:excluding|except|other than)\b[^)\n;]*|\([^()]*वगळून\)")
_EVERYONE = frozenset(terms("all bank regulated entity सर्व बँका"))
_TITLES = frozenset(terms("chairman chairperson managing director chief executive officer ceo md madam dear"))


def addressees_overlap(one: str, other: str) -> bool:
    """Whether two circulars' addressees have anyone in common.

    A circular that names nobody, or all banks, is taken to bind anyone.
    """
    kinds = lenders_in(one), lenders_in(other)
    if all(kinds):
        return not kinds[0].isdisjoint(kinds[1])
    named = [set(terms(text)) - _TITLES - _EVERYONE for text in (one, other)]
    return not all(named) or not named[0].isdisjoint(named[1])


@lru_cache(20_000)
def lenders_in(text: str) -> frozenset[str]:
    """The kinds of lender that a text names, apart from those that it excludes."""
    said = f" {' '.join(terms(_EXCLUDED.sub(' ', text)))} "
    kinds = (line.split("=") for line in word_list("addressees"))
    found = {kind for kind, *names in kinds if any(f" {' '.join(terms(name))} " in said for name in names)}
    any_cooperative = " co oper bank " in said or " cooper bank " in said
    return frozenset(found or ({"urban", "cooperative"} if any_cooperative else ()))
