"""Finds what governs a run of rows: a group heading across the table, or a title above it."""

from dataclasses import dataclass
from itertools import takewhile

import regex

from index.language.sentences import sentence_spans
from index.language.word_lists import word_list
from ingest.page import NOWHERE, Line, Word
from ingest.tables import cues
from ingest.tables.grid_rows import GridRow
from ingest.tables.wraps import blank_between

# A longer line across a table is a remark. Bold type allows more, as for a heading with its proviso.
MAX_GROUP_HEADING_WORDS = 25
MAX_BOLD_GROUP_HEADING_WORDS = 70
MAX_TITLE_LINES = 3
# A longer sentence would crowd the section's heading out of a row's context.
MAX_LEAD_IN_WORDS = 45
MAX_LEAD_IN_LINES = 6
MAX_NAME_WORDS = 8

_ITEM_MARK = regex.compile(r"^\(?\w{1,4}[.)] ?")
_BRACKETED = regex.compile(r"\(.*\)|\[.*\]")
# "Centre (60%)": the first percentage closes a bracket, and no formulation's code follows.
_SHARE = regex.compile(r"[^%]*%\)(?! ?[A-Z]{2})")


@dataclass(frozen=True, slots=True)
class TextAbove:
    """The text above a table."""

    title: tuple[Word, ...]
    # The title, or else the sentence that leads into the table.
    caption: tuple[Word, ...]
    units: tuple[Word, ...]
    # How many other lines stand between the table before and this one.
    others: int


def join_words(words: tuple[Word, ...] | list[Word]) -> str:
    return " ".join(word.text for word in words)


def lies_across(grid_row: GridRow, below: GridRow | None, plain: bool) -> bool:
    """Whether a grid row is one text across the table.

    `plain` says that the format may show no bold and no merging.
    """
    filled = grid_row.filled
    if len(grid_row.cells) == 1:
        return True
    texts = filled[1:] if len(filled) == 2 and cues.is_serial(filled[0].text) else filled
    if len(texts) > 1:
        return all(cell.bold for cell in filled) and _product_cut_by_rules(grid_row)
    cell = texts[0]
    if cues.is_figure(cell.text) or cues.is_serial(cell.text):
        return False
    spans = (
        below is not None and sum(cell.left < (c.left + c.right) / 2 < cell.right for c in below.cells) > 1
    )
    first = cell is grid_row.cells[0]
    if spans:
        return cell.bold or first or (len(grid_row.cells) == 2 and len(cell.words) <= MAX_GROUP_HEADING_WORDS)
    if first:
        return cell.bold or cues.names_product(cell.text) or (plain and len(grid_row.cells) > 2)
    return len(grid_row.cells) > 2 and (cell.bold or _has_items(grid_row, below))


def _has_items(grid_row: GridRow, below: GridRow | None) -> bool:
    """Whether a numbered name with no values is followed by an item of its own, and not the next number."""
    number, name = grid_row.cells[:2]
    if below is None or grid_row.filled != [number, name] or len(below.cells) != len(grid_row.cells):
        return False
    under = "" if below.cells[0] is number else below.cells[0].text
    inner = not under or cues.serial_style(under) not in ("", cues.serial_style(number.text))
    valued = any(cell.lines for cell in below.cells[2:])
    return (
        inner
        and valued
        and not cues.runs_on(_ITEM_MARK.sub("", below.cells[1].text) or "-")
        and len(name.words) <= MAX_GROUP_HEADING_WORDS
    )


def _product_cut_by_rules(grid_row: GridRow) -> bool:
    opening = list(grid_row.cells[:2])
    return len(grid_row.cells) > 2 and grid_row.filled == opening and is_product(grid_row.text)


def is_group_heading(grid_row: GridRow) -> bool:
    """Whether a grid row that lies across the table is a group heading, and not a remark."""
    bold = grid_row.filled[-1].bold
    max_words = (
        MAX_BOLD_GROUP_HEADING_WORDS
        if bold or cues.names_product(grid_row.text[:60])
        else MAX_GROUP_HEADING_WORDS
    )
    return (
        len(grid_row.words) <= max_words
        and not is_remark(grid_row)
        and not cues.names_total(join_words(grid_row.words[:3]))
    )


def is_remark(grid_row: GridRow) -> bool:
    """Whether a grid row is plainly a remark on the rows around it, which leaves their group open."""
    text = grid_row.text
    bracketed = text.startswith("(") and text.endswith(")") and not grid_row.filled[-1].bold
    return _is_note(text) or (bracketed and not cues.names_product(text))


def _is_note(text: str) -> bool:
    """Whether a text is a note. A star before a product refers to a note, and does not begin one."""
    return cues.is_note(text) and not (
        text[0] in "*#†" and is_product(text) and len(text.split()) <= MAX_NAME_WORDS
    )


def is_product(text: str) -> bool:
    """Whether a text is a product's name and strength, not a sentence or a share with a percentage."""
    before = cues.before_strength(text)
    name = before.lower().split()
    if not cues.names_product(text) or len(name) > MAX_NAME_WORDS or _SHARE.match(text):
        return False
    grammar = (word_list(f"common-{language}") - {"of", "a"} for language in ("en", "hi", "mr"))
    return all(words.isdisjoint(name) for words in grammar) and not any(map(cues.names_column, name))


def could_be_section(words: tuple[Word, ...]) -> bool:
    return len(words) <= MAX_NAME_WORDS and not cues.names_product(join_words(words))


def wraps(above: str, below: str) -> bool:
    """Whether two lines across a table are one group heading, not a section and its first group."""
    return (
        cues.is_unfinished(above)
        or cues.runs_on(below)
        or below[:1] == "("
        or cues.opens_with_figure(below)
        or (cues.names_product(above) and not cues.names_product(below))
    )


def gives_units(text: str) -> bool:
    bracketed = text.startswith(("(", "[")) or text.endswith((")", "]"))
    words = text.split()
    # "Above ₹2 lakh" is a group heading.
    amount = any(char.isdigit() for char in text.replace("000", ""))
    # And "Locker rent (in Rs.)" is a title.
    titled = bracketed and len(_BRACKETED.sub("", text).split()) > 1
    return len(words) <= (8 if bracketed else 4) and cues.names_unit(text) and not (amount or titled)


def read_text_above(lead: tuple[Line, ...]) -> TextAbove:
    lines = list(lead)
    units = lines.pop().words if lines and gives_units(lines[-1].text) else ()
    lead_in = _last_sentence(lines)
    title: list[Line] = []
    while lines and len(title) <= MAX_TITLE_LINES and (not title or _one_title(lines[-1], title[0])):
        title.insert(0, lines.pop())
    words = tuple(word for line in title for word in line.words)
    if not _is_title(title, words):
        return TextAbove((), lead_in, units, len(lines) + len(title))
    return TextAbove(words, words if _bold(title[0]) else lead_in or words, units, len(lines))


def _last_sentence(lines: list[Line]) -> tuple[Word, ...]:
    plain = list(takewhile(lambda line: not _bold(line), reversed(lines[-MAX_LEAD_IN_LINES:])))
    if plain and plain[0].box == NOWHERE:
        plain = plain[:1]
    words = [word for line in reversed(plain) for word in line.words]
    if not words:
        return ()
    text = join_words(words)
    start = sentence_spans(text)[-1][0]
    sentence = tuple(words[text.count(" ", 0, start) :])
    return sentence if len(sentence) <= MAX_LEAD_IN_WORDS else ()


def _one_title(above: Line, below: Line) -> bool:
    if above.box == NOWHERE or above.words[0].page != below.words[0].page or _bold(above) != _bold(below):
        return False
    if cues.names_product(below.text) and _bold(below):
        return wraps(above.text, below.text) or (
            cues.names_product(above.text) and not blank_between(above, below)
        )
    return not blank_between(above, below) or (
        cues.names_product(above.text) and wraps(above.text, below.text)
    )


def _bold(line: Line) -> bool:
    return 2 * sum(word.bold for word in line.words) >= len(line.words)


def _is_title(lines: list[Line], words: tuple[Word, ...]) -> bool:
    if not lines or len(lines) > MAX_TITLE_LINES or _is_note(lines[0].text):
        return False
    return _bold(lines[0]) or (len(words) <= MAX_GROUP_HEADING_WORDS and not cues.runs_on(lines[0].text))
