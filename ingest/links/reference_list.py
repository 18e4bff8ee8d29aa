"""The numbered list under वाचा, संदर्भ or "Read" at the head of an order, and pointers into it."""

from collections.abc import Mapping

import regex

from index.language.folding import ascii_digits
from ingest.links.citations import Cited, listed_document

_OPENS = regex.compile(r"(?im)^\W{0,3}(?:वाचा|संदर्भ|पहा|read|ref(?:erences?)?)(?: क्र\.?)? ?(?:[:ः–-]+|$)")
_CLOSES = regex.compile(
    r"(?im)^\W{0,3}(?:प्रस्तावना|प्रास्ताविक|preamble|order|resolution"
    r"|(?:शासन )?(?:निर्णय|परिपत्रक|आदेश|\S{2,8}पत्रक?))(?: ?[:ः–-]| *$)|^(?:madam|dear|sir|महोदय)\b"
)
_ITEM = regex.compile(r"(?m)^[ :–-]*\(?(\d{1,2}) ?[.)](?!\d{1,2}\.\d)")
_NUMBERS = r"\(?\d{1,2}\)?(?![\d/]|\.\d)"
_POINTER = regex.compile(
    r"(?i)(?:वाचा|संदर्भ\p{M}*(?:धीन|धिन|ंकित|कित|य)?"
    r"|\b(?:read|cited|referred to|references?)(?: above)?(?: at)?)"
    r"(?:[ .:-]{0,3}(?:मधील|येथील|अ\.|अनु\.?|अनुक्रमांक|क्रमांक|क्र|serial|s[lr]|nos?)){0,4}[ .:-]{0,3}"
    rf"(?P<numbers>{_NUMBERS}(?: ?(?:,|व|आणि|ते|and|to|&|-) ?(?:क्र\.? ?)?{_NUMBERS}){{0,20}})"
)
_RANGE = regex.compile(r"(\d+)\)? ?(?:ते|to|-)\D{0,8}(\d+)")
# Enough for thirty entries, should the list's end not be recognised.
_MAX_LIST_CHARS = 5_000


def reference_list(opening: str) -> dict[int, Cited]:
    """The documents listed in the text of the first pages, by number. A lone entry counts as 1."""
    if not (opens := _OPENS.search(opening)):
        return {}
    text = opening[opens.end() :][:_MAX_LIST_CHARS]
    text = text[: closes.start()] if (closes := _CLOSES.search(text)) else text
    starts: list[regex.Match[str]] = []
    for item in _ITEM.finditer(ascii_digits(text)):
        if int(item[1]) == len(starts) + 1:
            starts.append(item)
    ends = [item.start() for item in starts[1:]] + [len(text)]
    entries = [text[item.end() : end] for item, end in zip(starts, ends, strict=False)] or [text]
    cited = (listed_document(" ".join(entry.split())) for entry in entries)
    # An entry that cannot be made out still counts, or its neighbour would pass for the only one.
    return {number: entry or Cited() for number, entry in enumerate(cited, 1)}


def pointed_at(text: str, listed: Mapping[int, Cited]) -> list[Cited]:
    """The entries meant by words such as "वाचा क्र. १ ते ३" or "read at 2 above"."""
    numbers: set[int] = set()
    for pointer in _POINTER.finditer(ascii_digits(text)):
        numbers.update(map(int, regex.findall(r"\d+", pointer["numbers"])))
        for first, last in _RANGE.findall(pointer["numbers"]):
            numbers.update(range(int(first), int(last)))
    return [listed[number] for number in sorted(numbers) if number in listed]
