"""Writes what a passage inherits from the outline above it."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import takewhile

import regex

from index.language.folding import fold
from index.language.sentences import sentence_spans
from ingest.page import Word
from ingest.structure.outline import Entry

SEPARATOR = " › "
# Context is searched and shown with every passage, so it must stay much shorter than the passage.
_LONGEST_HEADINGS = 220
_LONGEST_LEAD_IN = 260
_LONGEST_RUN_IN = 100
_RUN_IN = regex.compile(r"[^:.]{3,70}?(?: ?:-?| [–—-]|\.[–—-])(?= ?\S)")
_TRAILING = " :ः-–—."


@dataclass(frozen=True, slots=True)
class Context:
    text: str = ""
    unchecked: tuple[str, ...] = ()


def context_of(entry: Entry, title: str, *, midway: bool = False) -> Context:
    """The headings and lead-in above an entry. A passage that starts `midway` also needs its run-in heading."""
    above = entry.ancestors
    paragraphs = takewhile(lambda other: not other.is_heading, reversed(above))
    lead = next((other for other in paragraphs if _introduces(other, entry)), None)
    lead_in = lead_in_of(lead) if lead else ""
    names = [_name(other) for other in ([*above, entry] if midway else above)]
    names = [name for name in names if name and not _is_title(name, title) and not lead_in.startswith(name)]
    while len(names) > 1 and len(SEPARATOR.join(names)) > _LONGEST_HEADINGS:
        del names[0 if len(names) == 2 else 1]
    text = SEPARATOR.join(filter(None, [*(clipped(name, _LONGEST_HEADINGS) for name in names), lead_in]))
    words = (word for other in [*above, entry] for _, _, word in other.spans)
    return Context(text, tuple(figure for figure in unchecked_in(words) if figure in text))


def unchecked_in(words: Iterable[Word]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(word.text for word in words if word.unchecked))


def lead_in_of(entry: Entry) -> str:
    """The last sentence of a paragraph, shortened in the middle if need be."""
    start, end = sentence_spans(entry.text)[-1]
    return clipped(entry.text[start:end], _LONGEST_LEAD_IN)


def clipped(text: str, longest: int) -> str:
    if len(text) <= longest:
        return text
    half = longest // 2 - 2
    return f"{text[:half].rpartition(' ')[0]} … {text[-half:].partition(' ')[2]}"


def _introduces(other: Entry, entry: Entry) -> bool:
    return other.leads_in or (other is entry.parent and not other.text.endswith((".", "।")))


def _name(entry: Entry) -> str:
    if entry.is_heading:
        return entry.text.rstrip(_TRAILING)
    start = entry.marker.length if entry.marker else 0
    bold = list(takewhile(lambda span: span[2].bold or span[1] <= start, entry.spans))
    if bold and start + 2 < bold[-1][1] <= _LONGEST_RUN_IN:
        return entry.text[: bold[-1][1]].rstrip(_TRAILING)
    run_in = _RUN_IN.match(entry.text, start) if entry.marker else None
    return entry.text[: run_in.end()].rstrip(_TRAILING) if run_in and run_in[0].count(" ") <= 7 else ""


def _is_title(name: str, title: str) -> bool:
    """Whether a heading only says the title again, give or take a small word."""
    named, titled = (set(regex.findall(r"\w{4,}|\d+", fold(text))) for text in (name, title))
    return named <= titled and 2 * len(named) > len(titled)
