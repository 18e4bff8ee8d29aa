"""Writes what a passage inherits from the outline above it."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile

import regex

from index.language.folding import fold
from ingest.blocks import Heading, Row
from ingest.structure.entry import OutlineEntry
from ingest.structure.headings import UNRANKED

SEPARATOR = " › "
# Context is searched and shown with every passage, so it must stay much shorter than the passage.
_MAX_CONTEXT_CHARS = 420
# Of the nearest lead-in and the one above it, which may be the one that says "shall not be eligible".
_MAX_LEAD_IN_CHARS = (220, 140)
# An unnumbered paragraph is taken to lead into what follows for at most this many pages.
_MAX_LEAD_IN_PAGES = 3
_MAX_RUN_IN_CHARS = 100
_RUN_IN = regex.compile(r"[^:.]{3,70}?(?: ?:-?| [–—-]|\.[–—-])(?= ?\S)")
_TRAILING = " :ः-–—."


@dataclass(frozen=True, slots=True)
class PassageContext:
    text: str = ""
    unchecked: tuple[str, ...] = ()


def context_of(entry: OutlineEntry, title: str, *, midway: bool = False) -> PassageContext:
    """The headings and lead-ins above an entry, and its run-in heading for a passage that starts `midway`."""
    above = _still_governing(entry)
    leads = [other for other in above if _introduces(other, entry)][-len(_MAX_LEAD_IN_CHARS) :]
    room = dict(zip(reversed(leads), _MAX_LEAD_IN_CHARS, strict=False))
    steps = [
        (other, _lead_in(other, room[other]) if other in room else _name(other))
        for other in ([*above, entry] if midway else above)
    ]
    steps = [(other, name) for other, name in steps if name and not _is_title(name, title)]
    # The outermost heading and the innermost steps say most, so those between give way first.
    while len(steps) > 1 and len(SEPARATOR.join(name for _, name in steps)) > _MAX_CONTEXT_CHARS:
        spare = [index for index, (other, _) in enumerate(steps[:-1]) if other not in room]
        del steps[spare[len(spare) > 2] if spare else 0]
    text = clipped(SEPARATOR.join(name for _, name in steps), _MAX_CONTEXT_CHARS)
    figures = (figure for other, _ in steps for figure in other.unchecked if figure in text)
    return PassageContext(text, tuple(dict.fromkeys(figures)))


def _still_governing(entry: OutlineEntry) -> list[OutlineEntry]:
    """The ancestors that still govern an entry.

    Nothing marks where an unnumbered heading ends, so it is not trusted far over numbered sections.
    """
    above = entry.ancestors
    page = entry.block.page if isinstance(entry.block, Row) else entry.spans[0][2].page
    section = max(
        (index for index, o in enumerate(above) if o.is_heading and o.marker and o.marker.path), default=0
    )
    first = next(
        (index for index, other in enumerate(above[:section]) if other.marker and other.marker.path), section
    )
    near = [other for index, other in enumerate(above) if index >= first or _is_anchored(other, page)]
    return [o for o in near if o.is_heading or o.marker or page - o.spans[-1][2].page <= _MAX_LEAD_IN_PAGES]


def _is_anchored(entry: OutlineEntry, page: int) -> bool:
    ranked = isinstance(entry.block, Heading) and entry.block.level < UNRANKED
    return ranked or entry.marker is not None or (entry.is_heading and page - entry.spans[0][2].page <= 1)


def _lead_in(entry: OutlineEntry, max_chars: int) -> str:
    sentence, name = entry.lead_in or entry.last_sentences[-1], _name(entry)
    return ("" if name in sentence else name + SEPARATOR) + clipped(sentence, max_chars)


def clipped(text: str, max_chars: int) -> str:
    """Shortens a text by leaving out its middle."""
    if len(text) <= max_chars:
        return text
    half = max_chars // 2 - 2
    return f"{text[:half].rpartition(' ')[0]} … {text[-half:].partition(' ')[2]}"


def _introduces(other: OutlineEntry, entry: OutlineEntry) -> bool:
    if other.is_heading:
        return False
    above = entry.ancestors
    if sum(between.is_heading for between in above[above.index(other) :]) > 1:
        return False
    if isinstance(entry.block, Row):
        return other.leads_in
    item = entry.marker is not None and not entry.marker.path
    return other.leads_in or (other is entry.parent and (item or not other.text.endswith((".", "।"))))


def _name(entry: OutlineEntry) -> str:
    if entry.is_heading:
        return entry.text.rstrip(_TRAILING)
    start = entry.marker.length if entry.marker else 0
    bold = list(takewhile(lambda span: span[2].bold or span[1] <= start, entry.spans[:_MAX_RUN_IN_CHARS]))
    if bold and start + 2 < bold[-1][1] <= _MAX_RUN_IN_CHARS:
        return entry.text[: bold[-1][1]].rstrip(_TRAILING)
    run_in = _RUN_IN.match(entry.text, start) if entry.marker else None
    return entry.text[: run_in.end()].rstrip(_TRAILING) if run_in and run_in[0].count(" ") <= 7 else ""


def _is_title(name: str, title: str) -> bool:
    """Whether a heading only says the title again, give or take a small word."""
    named = _long_words(name)
    titles = map(_long_words, [title, *title.split(" – ")])
    return any(named <= titled and 3 * len(named) > 2 * len(titled) for titled in titles)


@lru_cache(maxsize=256)
def _long_words(text: str) -> frozenset[str]:
    return frozenset(regex.findall(r"\w{4,}|\d+", fold(text)))
