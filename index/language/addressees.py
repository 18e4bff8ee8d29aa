"""Whether two circulars are addressed to any of the same people."""

import regex

from index.language.tokens import terms
from index.language.word_lists import word_list

_EXCLUDED = regex.compile(r"(?i)\b(?:excluding|except|other than)\b[^)\n;]*|\([^()]*वगळून\)")
_EVERYONE = frozenset(terms("all bank regulated entity सर्व बँका"))
_TITLES = frozenset(terms("chairman chairperson managing director chief executive officer ceo md madam dear"))


def addressees_overlap(one: str, other: str) -> bool:
    """A circular that names nobody, or all banks, is taken to bind anyone."""
    kinds = _kinds(one), _kinds(other)
    if all(kinds):
        return not kinds[0].isdisjoint(kinds[1])
    named = [set(terms(text)) - _TITLES - _EVERYONE for text in (one, other)]
    return not all(named) or not named[0].isdisjoint(named[1])


def _kinds(addressees: str) -> set[str]:
    said = f" {' '.join(terms(_EXCLUDED.sub(' ', addressees)))} "
    kinds = (line.split("=") for line in word_list("addressees"))
    found = {kind for kind, *names in kinds if any(f" {' '.join(terms(name))} " in said for name in names)}
    return found or ({"urban", "cooperative"} if " co oper " in said or " cooper " in said else set())
