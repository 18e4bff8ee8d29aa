"""Works out what each paragraph stands under: its headings, and the sentence that leads into its list."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import regex

from index.language.sentences import sentence_spans
from index.reading import Part
from ingest.blocks import Block, Heading, Paragraph, Row
from ingest.page import Word
from ingest.structure.headings import OUTERMOST, PART_LABEL, UNRANKED, is_statement
from ingest.structure.markers import Marker, opening_marker
from ingest.structure.wording import spell, text_of

_PLAIN = "plain"
# Real outlines are a few levels deep. A cap keeps odd numbering from making the cost quadratic.
_DEEPEST = 12
_ENDS_OPEN = regex.compile(r"(?i)(?:[:ः–—-]|namely,?) ?$")
_POINTS_AHEAD = regex.compile(
    r"(?i)\b(?:following|as under|as follows|(?:as|ed|given) below)\b|खालील|पुढील ?प्र|निम्न"
)
# A heading over less text than this is a line of a form or of an address, set in bold.
_LEAST_SECTION = 130
_SHORTEST_LEAD_IN = 15
_LONGEST_NUMBERED_TITLE = 90
_QUALIFIES = regex.compile(
    r"(?i)\W*(?:provided|explanation|exception|note|n\.b|however|illustration|परंत[ुू]|तथाप[िी]|मात्र|ट[ीि]प|बशर्ते|स्पष्टीकरण)\b"
)


@dataclass(eq=False)
class Entry:
    """A block in its place in the outline."""

    block: Block
    text: str = ""
    spans: list[tuple[int, int, Word]] = field(default_factory=list)
    marker: Marker | None = None
    part: Part = "body"
    style: str = _PLAIN
    place: int = 0
    parent: "Entry | None" = None
    has_children: bool = False
    # A table or a heading stands under it.
    leads_on: bool = False

    @property
    def is_heading(self) -> bool:
        return isinstance(self.block, Heading)

    @cached_property
    def lead_in(self) -> str:
        """The sentence that announces a list, if there is one."""
        sentences = [self.text[start:end] for start, end in sentence_spans(self.text)]
        if _ENDS_OPEN.search(self.text[-10:]):
            return " ".join(sentences[-2:]) if len(sentences[-1]) < _SHORTEST_LEAD_IN else sentences[-1]
        return next((sentence for sentence in sentences[:-3:-1] if _POINTS_AHEAD.search(sentence)), "")

    @property
    def leads_in(self) -> bool:
        return bool(self.lead_in)

    @property
    def lists_references(self) -> bool:
        label = PART_LABEL.fullmatch(self.text) if self.is_heading else None
        return bool(label and label["read"])

    @property
    def ancestors(self) -> list["Entry"]:
        return [*self.parent.ancestors, self.parent] if self.parent else []


def qualifies(text: str) -> bool:
    """Whether a text is a proviso or note on the one before it."""
    return bool(_QUALIFIES.match(text))


def outline(blocks: Sequence[Block], unmarked: frozenset[str]) -> list[Entry]:
    entries = [_entry(block, unmarked) for whole in blocks for block in _split_label(whole)]
    entries = [entry for entry in entries if entry.text or isinstance(entry.block, Row)]
    _nest(entries)
    # What stands under a line is the last evidence of whether it is a heading.
    sizes: Counter[Entry] = Counter()
    for entry in entries:
        size = _LEAST_SECTION if isinstance(entry.block, Row) else 0 if entry.is_heading else len(entry.text)
        sizes.update(dict.fromkeys(entry.ancestors, size))
    entries = [
        Entry(_rejudged(entry, sizes[entry]), entry.text, entry.spans, entry.marker, entry.part)
        for entry in entries
    ]
    _nest(entries)
    _mark_preamble(entries)
    return entries


def _nest(entries: list[Entry]) -> None:
    stack: list[Entry] = []
    for entry in entries:
        if entry.marker:
            entry.style, entry.place = entry.marker.readings[0]
        if not isinstance(entry.block, Row):
            del stack[min(_depth(stack, entry), _DEEPEST) :]
        if stack:
            entry.parent = stack[-1]
            stack[-1].has_children = True
            stack[-1].leads_on |= isinstance(entry.block, Row) or entry.is_heading
        if not isinstance(entry.block, Row):
            stack.append(entry)


def _rejudged(entry: Entry, size: int) -> Block:
    block = entry.block
    if isinstance(block, Heading) and block.level == UNRANKED and not entry.marker and size < _LEAST_SECTION:
        return block if PART_LABEL.fullmatch(entry.text) else Paragraph(block.words)
    if isinstance(block, Paragraph) and entry.marker and entry.marker.path and size >= _LEAST_SECTION:
        title = len(entry.text) <= _LONGEST_NUMBERED_TITLE and not entry.text.endswith((".", ",", ";", "।"))
        if title and not is_statement(entry.text) and not _POINTS_AHEAD.search(entry.text):
            return Heading(block.words, UNRANKED)
    return block


def _split_label(block: Block) -> Iterator[Block]:
    """Makes an outermost heading of a resolution's part label, even one that runs into its text."""
    if isinstance(block, Row) or not (label := PART_LABEL.match(text_of(block.words[:4]))):
        yield block
        return
    head, rest, left = [], list(block.words), len(label[0].replace(" ", ""))
    while left > 0:
        word = rest.pop(0)
        head.append(replace(word, text=word.text[:left]))
        if word.text[left:]:
            rest.insert(0, replace(word, text=word.text[left:]))
        left -= len(word.text)
    if label[0].isascii() and (label["read"] or label[0].islower() or (rest and not label["preamble"])):
        yield block
        return
    yield Heading(tuple(head), UNRANKED if label[0].isascii() else OUTERMOST)
    if rest:
        yield Paragraph(tuple(rest))


def _entry(block: Block, unmarked: frozenset[str]) -> Entry:
    if isinstance(block, Row):
        return Entry(block)
    text, spans = spell(block.words, unmarked)
    part = block.part if isinstance(block, Paragraph) else "body"
    return Entry(block, text, spans, opening_marker(block.words), part)


def _level(entry: Entry) -> int:
    return entry.block.level if isinstance(entry.block, Heading) else UNRANKED


def _depth(stack: list[Entry], entry: Entry) -> int:
    """How many of the open entries this one stands under."""
    if _level(entry) < UNRANKED:
        return sum(_level(other) < _level(entry) for other in stack)
    if entry.marker:
        return _numbered_depth(stack, entry, entry.marker)
    return _heading_depth(stack, entry) if entry.is_heading else _plain_depth(stack, entry)


def _under_headings(stack: list[Entry]) -> int:
    return max((at + 1 for at, other in enumerate(stack) if other.is_heading), default=0)


def _numbered_depth(stack: list[Entry], entry: Entry, marker: Marker) -> int:
    inward = [(at, other) for at, other in reversed(list(enumerate(stack))) if _level(other) == UNRANKED]
    kin = [(at, other) for at, other in inward if other.marker and other.marker.path[:-1] == marker.path[:-1]]
    for follows in (marker.follows, marker.loosely_follows):
        for at, other in kin:
            if follows(other.style, other.place):
                entry.style, entry.place = other.style, other.place + 1
                return at
    if len(marker.path) > 1:
        return _decimal_depth(stack, marker.path)
    if first := next((style for style, place in marker.readings if place == 1), None):
        entry.style, entry.place = first, 1
        if entry.is_heading and marker.path:
            return _section_depth(stack, entry)
        if not stack or stack[-1].style != first or stack[-1].leads_in or stack[-1].is_heading:
            return len(stack) if stack and stack[-1].leads_in else _past_plain(stack)
    if not marker.path:
        return next((at for at, other in inward if other.style == entry.style), _past_plain(stack))
    numbered = [at for at, other in inward if other.marker and other.marker.path]
    return _past_captions(stack[: numbered[0] if numbered else _under_headings(stack)])


def _section_depth(stack: list[Entry], entry: Entry) -> int:
    """A first numbered section ends any foreword or list of abbreviations, and any run of sections before it."""
    if stack and (stack[-1].leads_in or (stack[-1].is_heading and not stack[-1].has_children)):
        return len(stack)
    depth = _under_headings(stack)
    for at, other in enumerate(stack[:depth]):
        peer = _level(other) == UNRANKED and other.is_heading and _look(other) <= _look(entry)
        if peer and not other.marker:
            return at
    return depth


def _past_captions(stack: list[Entry]) -> int:
    """A paragraph that resumes an earlier numbering is not under a heading that has had its own text since."""
    depth = len(stack)
    while depth and _level(last := stack[depth - 1]) == UNRANKED and not last.marker and last.has_children:
        depth -= 1
    return depth


def _past_plain(stack: list[Entry]) -> int:
    return len(stack) - bool(stack and not stack[-1].marker and not stack[-1].is_heading)


def _decimal_depth(stack: list[Entry], path: tuple[int, ...]) -> int:
    depth = None
    for at, other in enumerate(stack):
        above = other.marker.path if other.marker and _level(other) == UNRANKED else ()
        if above and above == path[: len(above)] and above != path:
            depth = at + 1
        elif above:
            return at if depth is None else depth
    if depth is None:
        return _under_headings(stack)
    return max(depth, _under_headings(stack))


def _look(entry: Entry) -> tuple[int, bool]:
    return round(entry.spans[0][2].size), entry.text.isupper()


def _heading_depth(stack: list[Entry], entry: Entry) -> int:
    if stack and (not stack[-1].has_children if stack[-1].is_heading else stack[-1].leads_in):
        return len(stack)
    for at, other in enumerate(stack):
        unranked = other.is_heading and _level(other) == UNRANKED
        if unranked and (
            _look(other) <= _look(entry) if not other.marker else _look(other)[0] < _look(entry)[0] - 1
        ):
            return at
    return _under_headings(stack)


def _plain_depth(stack: list[Entry], entry: Entry) -> int:
    if not stack or stack[-1].is_heading:
        return len(stack)
    if qualifies(entry.text) or (stack[-1].marker and stack[-1].leads_in):
        return _past_plain(stack)
    left = min(word.box.left for _, _, word in entry.spans)
    for at in range(len(stack) - 1, -1, -1):
        other = stack[at]
        if other.is_heading:
            return at + 1
        if not other.marker:
            return at
        if left > other.spans[0][2].box.left + (-2 if other.marker.path else 2):
            return at + 1
    return 0


def _mark_preamble(entries: list[Entry]) -> None:
    """A preamble is only a proposal when a decision follows it. Elsewhere it is an introduction."""
    start = None
    for at, entry in enumerate(entries):
        label = PART_LABEL.fullmatch(entry.text) if entry.is_heading else None
        if label and label["preamble"]:
            start = at
        elif label and label["decision"] and start is not None:
            for proposed in entries[start:at]:
                proposed.part = "preamble"
            start = None
