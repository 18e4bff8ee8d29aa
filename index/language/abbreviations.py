"""Finds the abbreviations that a text defines, as in "Kisan Credit Card (KCC)"."""

from collections.abc import Iterator

import regex

from index.language.tokens import is_common, words

_BRACKETED = regex.compile(r"\(\s?(?P<short>[A-Z][A-Za-z&.-]{0,10}[A-Z])s?\s?\)")
# Far enough back for a name of a dozen words.
_LOOK_BACK = 120


def abbreviations_in(text: str) -> Iterator[tuple[str, list[str]]]:
    """Each abbreviation in lower case, with the words whose initials spell it."""
    for match in _BRACKETED.finditer(text):
        short = "".join(words(match["short"]))
        initials = "".join(filter(str.isupper, match["short"])).lower()
        before = words(text[max(0, match.start() - _LOOK_BACK) : match.start()])
        if long := _spelling_out(short, before) or _spelling_out(initials, before):
            yield short, long


def _spelling_out(letters: str, before: list[str]) -> list[str]:
    left = list(letters)
    for at in reversed(range(len(before))):
        if before[at][0] == left[-1]:
            left.pop()
        elif not is_common(before[at]):
            break
        if not left:
            return before[at:]
    return []
