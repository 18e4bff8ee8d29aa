"""Finds each entry's parent, by its numbering, its type and its indent."""

from ingest.blocks import Heading, Row
from ingest.page import Word
from ingest.structure.entry import OutlineEntry, qualifies
from ingest.structure.headings import UNRANKED, in_capitals
from ingest.structure.markers import Marker, opening_marker

# Real outlines are a few levels deep. A cap keeps odd numbering from making the cost quadratic.
_MAX_DEPTH = 12
_MAX_GROUP_HEADING_WORDS = 6
# A section that has run this many pages without subsections is not about to start one.
_UNDIVIDED_PAGES = 4


def nest(entries: list[OutlineEntry]) -> None:
    """Sets each entry's parent, and the list style and place of each numbered one."""
    stack: list[OutlineEntry] = []
    group_heading: tuple[Word, ...] = ()
    for entry in entries:
        block = entry.block
        if entry.marker:
            entry.style, entry.place = entry.marker.readings[0]
        if not isinstance(block, Row):
            del stack[min(_depth(stack, entry), _MAX_DEPTH) :]
        elif block.group_heading and block.group_heading != group_heading:
            group_heading = block.group_heading
            del stack[_group_heading_depth(stack, group_heading) :]
        if stack:
            entry.parent = stack[-1]
            stack[-1].has_children = True
            stack[-1].has_sections |= entry.is_heading
        if not isinstance(block, Row):
            stack.append(entry)


def _group_heading_depth(stack: list[OutlineEntry], group_heading: tuple[Word, ...]) -> int:
    """How many of the open entries a row with a new group heading stands under.

    A product with no table is printed like a group heading, and the next group heading ends it. So does
    the next in a numbering.
    """
    marker = opening_marker(group_heading)
    for index, other in enumerate(stack):
        if marker and other.is_heading and other.marker and marker.follows(other.style, other.place):
            return index
        if _level(other) == UNRANKED and not other.marker and _like_group_heading(other, group_heading):
            return index
    return len(stack)


def _like_group_heading(heading: OutlineEntry, group_heading: tuple[Word, ...]) -> bool:
    first = heading.spans[0][2]
    if (
        not first.size
        or len(heading.spans) > _MAX_GROUP_HEADING_WORDS
        or first.size > group_heading[0].size + 0.5
    ):
        return False
    return not heading.text.isupper() or "%" in heading.text


def _level(entry: OutlineEntry) -> int:
    return entry.block.level if isinstance(entry.block, Heading) else UNRANKED


def _depth(stack: list[OutlineEntry], entry: OutlineEntry) -> int:
    """How many of the open entries this one stands under."""
    if _level(entry) < UNRANKED:
        return sum(_level(other) < _level(entry) for other in stack)
    if entry.marker:
        return _numbered_depth(stack, entry, entry.marker)
    return _heading_depth(stack, entry) if entry.is_heading else _plain_depth(stack, entry)


def _under_headings(stack: list[OutlineEntry]) -> int:
    return max((index + 1 for index, other in enumerate(stack) if other.is_heading), default=0)


def _numbered_depth(stack: list[OutlineEntry], entry: OutlineEntry, marker: Marker) -> int:
    inward = [
        (index, other) for index, other in reversed(list(enumerate(stack))) if _level(other) == UNRANKED
    ]
    # After "(h) Family means:", an (i) opens the list that was announced. So does a plain 1.
    last = stack[-1] if stack else None
    if (
        last
        and last.text.endswith((":", "-", "—"))
        and marker.readings[0][1] == 1
        and (len(marker.path) == 1 and not (entry.is_bold or last.marker) if marker.path else last.place > 1)
    ):
        return len(stack)
    if (index := _predecessor(inward, entry, marker)) is not None:
        entry.style, entry.place = stack[index].style, stack[index].place + 1
        return index
    if len(marker.path) > 1:
        return _decimal_depth(stack, marker.path)
    if entry.is_heading and marker.path:
        peers = (index for index, other in inward if other.is_heading and other.style == entry.style)
        index = next((peer for peer in peers if _look(stack[peer])[0] <= _look(entry)[0]), None)
        if index is not None:
            return index
    if first := next((style for style, place in marker.readings if place == 1), None):
        entry.style, entry.place = first, 1
        if entry.is_heading and marker.path:
            return _section_depth(stack, entry)
        if not stack or stack[-1].style != first or stack[-1].leads_in or stack[-1].is_heading:
            return len(stack) if stack and stack[-1].leads_in else _past_plain(stack)
    if not marker.path:
        return next((index for index, other in inward if other.style == entry.style), _past_plain(stack))
    numbered = [index for index, other in inward if other.marker and other.marker.path]
    return _past_captions(stack[: numbered[0] if numbered else _under_headings(stack)])


def _predecessor(inward: list[tuple[int, OutlineEntry]], entry: OutlineEntry, marker: Marker) -> int | None:
    kin = [
        (index, other)
        for index, other in inward
        if other.marker and other.marker.path[:-1] == marker.path[:-1]
    ]
    # Section 6 follows section 5, not the fifth paragraph inside it.
    kin.sort(key=lambda pair: pair[1].is_heading != entry.is_heading)
    tests = (marker.follows, marker.loosely_follows)
    return next(
        (index for follows in tests for index, other in kin if follows(other.style, other.place)), None
    )


def _section_depth(stack: list[OutlineEntry], entry: OutlineEntry) -> int:
    """The depth of a first numbered section, which ends a foreword or a list of abbreviations."""
    if stack and _awaits(stack[-1], entry):
        return len(stack)
    depth = _under_headings(stack)
    for index, other in enumerate(stack[:depth]):
        peer = _level(other) == UNRANKED and other.is_heading and _look(other) <= _look(entry)
        if peer and not other.marker:
            return index
    return depth


def _past_captions(stack: list[OutlineEntry]) -> int:
    """The depth of a paragraph that resumes a numbering.

    It is not under a heading that has had its own text since.
    """
    depth = len(stack)
    while depth and _level(last := stack[depth - 1]) == UNRANKED and not last.marker and last.has_children:
        depth -= 1
    return depth


def _past_plain(stack: list[OutlineEntry]) -> int:
    return len(stack) - bool(stack and not stack[-1].marker and not stack[-1].is_heading)


def _decimal_depth(stack: list[OutlineEntry], path: tuple[int, ...]) -> int:
    paths = [other.marker.path if other.marker and _level(other) == UNRANKED else () for other in stack]
    owners = [
        index for index, above in enumerate(paths) if above and above != path and above == path[: len(above)]
    ]
    depth = owners[-1] + 1 if owners else 0
    if not owners:
        depth = next((index for index, above in enumerate(paths) if above and above[0] == path[0]), 0)
    closed = next((index for index in range(depth, len(stack)) if paths[index]), None)
    return max(depth, _under_headings(stack)) if closed is None else closed


def _look(entry: OutlineEntry) -> tuple[int, bool]:
    return round(entry.spans[0][2].size), in_capitals(entry.text)


def _awaits(last: OutlineEntry, heading: OutlineEntry) -> bool:
    """Whether a heading belongs to the line just before it. A bold line that ends a page awaits nothing."""
    if not last.is_heading:
        return last.leads_in
    same_page = last.spans[-1][2].page == heading.spans[0][2].page
    return not last.has_children and (same_page or _level(last) < UNRANKED or last.marker is not None)


def _heading_depth(stack: list[OutlineEntry], entry: OutlineEntry) -> int:
    if stack and _awaits(stack[-1], entry):
        return len(stack)
    for index, other in enumerate(stack):
        unranked = other.is_heading and _level(other) == UNRANKED
        pages = entry.spans[0][2].page - other.spans[0][2].page
        if unranked and not other.marker and not other.has_sections and pages >= _UNDIVIDED_PAGES:
            return index
        if unranked and (
            _look(other) <= _look(entry) if not other.marker else _look(other)[0] < _look(entry)[0] - 1
        ):
            return index
    return _under_headings(stack)


def _plain_depth(stack: list[OutlineEntry], entry: OutlineEntry) -> int:
    if not stack or stack[-1].is_heading:
        return len(stack)
    if qualifies(entry.text) or (stack[-1].marker and (stack[-1].leads_in or stack[-1].could_be_title)):
        return _past_plain(stack)
    left = min(word.box.left for _, _, word in entry.spans)
    for index in range(len(stack) - 1, -1, -1):
        other = stack[index]
        if other.is_heading:
            return index + 1
        if not other.marker:
            return index
        if left > other.spans[0][2].box.left + (-2 if other.marker.path else 2):
            return index + 1
    return 0
