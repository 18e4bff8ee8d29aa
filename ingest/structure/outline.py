"""Works out what each paragraph stands under: its headings, and the sentence that leads into its list."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from ingest.blocks import Block, Heading, Paragraph, Row
from ingest.structure.entry import OutlineEntry, qualifies
from ingest.structure.headings import OUTERMOST, PART_LABEL, UNRANKED, is_statement
from ingest.structure.markers import opening_marker
from ingest.structure.nesting import nest
from ingest.structure.wording import text_of, text_with_spans

# A heading over less text than this is a line of a form or of an address, set in bold.
_MIN_SECTION_CHARS = 130
_MIN_ITEMS = 3
_LARGER = 1.1


def outline(blocks: Sequence[Block], unmarked: frozenset[str]) -> list[OutlineEntry]:
    """Nests blocks under their headings and lead-ins. Footnote marks in `unmarked` are left out."""
    entries = [_entry(block, unmarked) for whole in blocks for block in _split_label(whole)]
    entries = [entry for entry in entries if entry.text or isinstance(entry.block, Row)]
    nest(entries)
    # What stands under a line is the last evidence of whether it is a heading.
    sizes: Counter[OutlineEntry] = Counter()
    for entry in entries:
        size = (
            _MIN_SECTION_CHARS if isinstance(entry.block, Row) else 0 if entry.is_heading else len(entry.text)
        )
        sizes.update(dict.fromkeys(entry.ancestors, size))
        if entry.parent and _is_sentence_under_larger_type(entry, entry.parent):
            sizes[entry.parent] += _MIN_SECTION_CHARS
    last_items = set(_last_items(entries))
    entries = [
        OutlineEntry(
            _rejudged(entry, 0 if entry in last_items else sizes[entry]),
            entry.text,
            entry.spans,
            entry.marker,
            entry.part,
            entry in last_items,
        )
        for entry in entries
    ]
    nest(entries)
    _mark_preamble(entries)
    return entries


def _is_sentence_under_larger_type(entry: OutlineEntry, above: OutlineEntry) -> bool:
    stated = entry.text.endswith((".", "।")) and is_statement(entry.text) and not qualifies(above.text)
    return stated and above.is_heading and above.spans[0][2].size > _LARGER * entry.spans[0][2].size


def _last_items(entries: list[OutlineEntry]) -> Iterator[OutlineEntry]:
    """The last of each list of bare items. It only looks like a title over what follows."""
    lists: dict[tuple[OutlineEntry | None, str], list[list[OutlineEntry]]] = defaultdict(list)
    for entry in (entry for entry in entries if entry.marker):
        begun = lists[entry.parent, entry.style]
        if not begun or entry.place <= begun[-1][-1].place:
            begun.append([])
        begun[-1].append(entry)
    for items in chain(*lists.values()):
        bare = all(item.could_be_title and not item.is_heading and ":" not in item.text for item in items)
        if bare and len(items) >= _MIN_ITEMS and not any(item.has_children for item in items[:-1]):
            yield items[-1]


def _rejudged(entry: OutlineEntry, size: int) -> Block:
    block = entry.block
    if (
        isinstance(block, Heading)
        and block.level == UNRANKED
        and not entry.marker
        and size < _MIN_SECTION_CHARS
    ):
        return block if PART_LABEL.fullmatch(entry.text) else Paragraph(block.words)
    if isinstance(block, Paragraph) and entry.could_be_title and size >= _MIN_SECTION_CHARS:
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


def _entry(block: Block, unmarked: frozenset[str]) -> OutlineEntry:
    if isinstance(block, Row):
        return OutlineEntry(block)
    text, spans = text_with_spans(block.words, unmarked)
    part = block.part if isinstance(block, Paragraph) else "body"
    return OutlineEntry(block, text, spans, opening_marker(block.words), part)


def _mark_preamble(entries: list[OutlineEntry]) -> None:
    """Marks a preamble as such when a decision follows it. Elsewhere it is only an introduction."""
    start = None
    for index, entry in enumerate(entries):
        label = PART_LABEL.fullmatch(entry.text) if entry.is_heading else None
        if label and label["preamble"]:
            start = index
        elif label and label["decision"] and start is not None:
            for proposed in entries[start:index]:
                proposed.part = "preamble"
            start = None
