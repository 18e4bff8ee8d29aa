"""Finds the abbreviations that a text defines, as in "Kisan Credit Card (KCC)"."""

from collections.abc import Iterator

import regex

from index.language.tokens import is_common, words

_BRACKETED = regex.compile(r"\(\s?(?P<short>[A-Z][A-Za-z&.-]{0,10}[A-Z])s?\s?\)")
# Far enough back for a name of a dozen words.
_MAX_LOOK_BACK_CHARACTERS = 120


def abbreviations_in(text: str) -> Iterator[tuple[str, list[str]]]:
    """Each abbreviation in lower case, with the words whose initials spell it."""
    for match in _BRACKETED.finditer(text):
        short = "".join(words(match["short"]))
        initials = "".join(filter(str.isupper, match["short"])).lower()
        before = words(text[max(0, match.start() - _MAX_LOOK_BACK_CHARACTERS) : match.start()])
        if long := _spelling_out(short, before) or _spelling_out(initials, before):
            yield short, long


def _spelling_out(letters: str, before: list[str]) -> list[str]:
    """The last words of `before` whose initials are the letters, skipping common words; or none."""
    unmatched = list(letters)
    for index in reversed(range(len(before))):
        if before[index][0] == unmatched[-1]:
            unmatched.pop()
        elif not is_common(before[index]):
            break
        if not unmatched:
            return before[index:]
    return []
