"""Gathers printed lines into paragraphs and headings."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import regex

from index.language.sentences import sentence_spans
from ingest.blocks import Block, Heading, Paragraph, Row
from ingest.structure.headings import OUTERMOST, PART_LABEL, UNRANKED, heading_level, in_capitals, names_rank
from ingest.structure.layout import TextLine, body_size
from ingest.structure.markers import is_tabbed, marker_of, opening_marker

_PAUSE = regex.compile(r"(?:[:;ः–—]|[: ,]-|[;,] (?:and|or|व|आणि|और)|/-)$")
# After these a figure in brackets is a cross-reference that happens to open a line.
_CITING = regex.compile(
    r"(?i)(?:\b(?:sections?|clauses?|paras?|paragraphs?|rules?|regulations?|items?|no|rs|of|to|in)|क्र|रु|दि)\.?$"
)
_NOTE = regex.compile(r"(?:Provided|Explanation|Note|NOTE|Illustration|टीप|टिप)\b")
# Lines further apart than the page's usual pitch by this share of the type size are separate paragraphs.
_PARAGRAPH_GAP = 0.3
# Lines are measured against the longest of this many on either side, which follows columns and indents.
_NEIGHBOURS = 6
_NARROW = 0.4
_MIN_TITLE_WORDS = 3
_UNFINISHED = regex.compile(r"[\p{L}\p{M}]+,?|.*[,&/(-]")


@dataclass(frozen=True, slots=True)
class _Setting:
    """How the text round a line is set."""

    right: float
    pitch: float
    # Much narrower than the page's text, as a list of short items is.
    narrow: bool


def blocks_of(flow: Sequence[TextLine | Row]) -> list[Block]:
    lines = [item for item in flow if isinstance(item, TextLine)]
    size = body_size(lines)
    settings = dict(zip(map(id, lines), _settings(lines), strict=True))
    titles = {id(line) for above, line in pairwise(lines) if _titles_page(above, line)}
    blocks: list[Block] = []
    held: list[TextLine] = []
    for item in flow:
        if held and (isinstance(item, Row) or _breaks(held, item, settings[id(held[-1])])):
            blocks.append(_block(held, size, id(held[0]) in titles))
            held = []
        if isinstance(item, Row):
            blocks.append(item)
        else:
            held.append(item)
    return list(_with_chapter_names([*blocks, _block(held, size, False)] if held else blocks))


def _with_chapter_names(blocks: list[Block]) -> Iterator[Block]:
    """Joins "Chapter II" with the name printed under it."""
    joined = False
    for block, after in pairwise([*blocks, None]):
        if joined or block is None:
            joined = False
            continue
        if isinstance(block, Heading) and isinstance(after, Heading) and after.level == UNRANKED:
            bare = OUTERMOST < block.level < UNRANKED and len(block.words) <= 3
            joined = bare and not opening_marker(after.words)
            if joined:
                block = Heading(block.words + after.words, block.level)
        yield block


def _block(lines: list[TextLine], size: float, displayed: bool) -> Block:
    words = tuple(word for line in lines for word in line.words)
    valued = lines[0].whole and any(word.text[0] in "|:" for word in words[:-1])
    level = None if valued else heading_level(lines, size, displayed=displayed)
    return Heading(words, level) if level else Paragraph(words)


def _settings(lines: list[TextLine]) -> Iterator[_Setting]:
    pitches: dict[int, list[float]] = defaultdict(list)
    for above, line in pairwise(lines):
        pitch = _pitch(above, line)
        if above.page == line.page and pitch > 0.8 * line.size and len(above.words) > 5:
            pitches[line.page].append(pitch)
    usual = {page: sorted(found)[len(found) // 3] for page, found in pitches.items() if len(found) > 2}
    widest: dict[int, float] = defaultdict(float)
    for line in lines:
        widest[line.page] = max(widest[line.page], line.box.width)
    for column in _columns(lines):
        for index, line in enumerate(column):
            near = column[max(0, index - _NEIGHBOURS) : index + _NEIGHBOURS + 1]
            right = max(other.box.right for other in near if other.page == line.page or len(other.words) > 5)
            narrow = line.box.width < _NARROW * widest[line.page]
            yield _Setting(right, usual.get(line.page, 1.5 * line.size), narrow)


def _columns(lines: list[TextLine]) -> list[list[TextLine]]:
    """Runs of lines with one right margin, which moves when the text goes back up the page."""
    columns: list[list[TextLine]] = [lines[:1]]
    turned_on = 0
    for above, line in pairwise(lines):
        if above.page == line.page and _pitch(above, line) < -line.size:
            turned_on = line.page
            columns.append([])
        elif above.page == turned_on != line.page:
            columns.append([])
        columns[-1].append(line)
    return columns


def _pitch(above: TextLine, line: TextLine) -> float:
    return line.box.centre[1] - above.box.centre[1]


def _ends_sentence(text: str) -> bool:
    text = regex.sub(r" \[\w+\]$", "", text)
    return len(sentence_spans(text[-60:] + " A")) > len(sentence_spans(text[-60:]))


def _breaks(held: list[TextLine], line: TextLine, setting: _Setting) -> bool:
    """Whether a new paragraph starts at this line."""
    above = held[-1]
    if above.whole or line.whole or line.page > above.page + 1 or _titles_page(above, line):
        return True
    if _stands_alone(above) or _opens_part(line, above):
        return True
    if len(held) == 1 and (marker := marker_of(above.text + " ")) and marker.length >= len(above.text):
        return False
    stopped = _ends_sentence(above.text) or bool(_PAUSE.search(above.text))
    short = setting.right - above.box.right > line.words[0].box.width + 1.5 * line.size
    turned = line.page != above.page or _pitch(above, line) < 0
    spaced = not turned and _pitch(above, line) > setting.pitch + _PARAGRAPH_GAP * line.size
    if opening_marker(line.words):
        listed = is_tabbed(line.words) or _next_item(held[0], line) or above.bold or line.bold
        return stopped or short or listed or (spaced and not _CITING.search(above.text))
    if line.text[0].islower() and not stopped:
        return spaced and short and (setting.narrow or abs(line.box.left - above.box.left) > line.size)
    paused = stopped or short or spaced or turned
    if _changes_type(held, line, paused) or (_is_across(above) and _is_across(line)):
        return True
    if stopped:
        indented = line.box.left > above.box.left + line.size and (len(held) > 1 or not marker_of(above.text))
        return short or spaced or (indented and not turned) or bool(_NOTE.match(line.text))
    if above.bold and line.bold:
        return turned or spaced or (short and line.box.left <= above.box.left + 1)
    if setting.narrow and line.text[0].isupper() and not _UNFINISHED.fullmatch(above.words[-1].text):
        return True
    far = not turned and _pitch(above, line) > setting.pitch + 1.2 * line.size
    return far or (
        short and (spaced or setting.right - above.box.right > 0.25 * (setting.right - above.box.left))
    )


def _titles_page(above: TextLine, line: TextLine) -> bool:
    """Whether a page opens with capitals after ordinary text, as an enclosed form does."""
    return (
        line.page > above.page
        and sum(word.text.isalpha() for word in line.words) >= _MIN_TITLE_WORDS
        and in_capitals(line.text)
        and not in_capitals(above.text)
    )


def _stands_alone(line: TextLine) -> bool:
    return (
        bool(PART_LABEL.fullmatch(line.text)) and not line.text.endswith(".") and not line.text[0].islower()
    )


def _opens_part(line: TextLine, above: TextLine) -> bool:
    label = PART_LABEL.match(line.text)
    if label and not line.text[0].islower() and (line.words[0].bold or ":" in label[0]):
        return True
    displayed = (line.bold and (above.bold or line.page != above.page)) or len(line.words) <= 2
    return displayed and line.text[0].isalpha() and not line.text.endswith(".") and names_rank(line.text)


def _next_item(first: TextLine, line: TextLine) -> bool:
    opening, marker = opening_marker(first.words), opening_marker(line.words)
    return bool(opening and marker and any(marker.follows(*reading) for reading in opening.readings))


def _changes_type(held: list[TextLine], line: TextLine, paused: bool) -> bool:
    above = held[-1]
    if abs(above.size - line.size) > 0.25 * max(above.size, line.size):
        return paused
    if above.bold and not line.words[0].bold:
        return paused and len(held) <= 3 and all(other.bold for other in held)
    return line.bold and not above.words[-1].bold and paused


def _is_across(line: TextLine) -> bool:
    """Whether a line belongs to an unruled table or to a list of keys and values."""
    return len(line.segments(gap=3)) > 1 + bool(is_tabbed(line.words) and opening_marker(line.words))
