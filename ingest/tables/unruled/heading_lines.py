"""Finds the column headings above a run of aligned lines, and the column that each belongs to."""

from collections.abc import Sequence
from dataclasses import dataclass

from ingest.page import Word
from ingest.tables import cues
from ingest.tables.unruled.columns import MAX_HEADING_LINES, Column, follows
from ingest.tables.unruled.phrases import LinePiece, SpacedLine

# In ems: the lines of one heading are no further apart.
_MAX_WRAP_GAP = 0.6
_MAX_TIER_GAP = 1.5
_MAX_HEADING_WORDS = 10
_MAX_LINES_BETWEEN = 3


@dataclass(frozen=True, slots=True)
class HeadingLines:
    # The indexes of the first of them and of the line after the last.
    start: int
    end: int
    words: dict[Column, list[Word]]


def find_headings(
    lines: Sequence[SpacedLine | None], first_row: int, floor: int, columns: list[Column]
) -> HeadingLines | None:
    """The headings over the row at `first_row`, from the lines at `floor` and after."""
    near: list[SpacedLine] = []
    below = lines[first_row]
    for line in reversed(lines[max(floor, first_row - MAX_HEADING_LINES) : first_row]):
        if not (line and below and follows(line, below)) or line.has_values or _is_wordy(line):
            break
        near.append(below := line)
    across = [index for index, line in enumerate(near) if line.is_across]
    if not across:
        return None
    # Under bold headings, plain words are the top of the first row, unless they are units.
    units = all(cues.is_unit(phrase.text) for phrase in near[across[0]].phrases)
    main = across[0] if units else next((index for index in across if near[index].bold), across[0])
    low = high = main
    while low and _is_wrapped(near[low], near[low - 1], near[low - 1], columns):
        low -= 1
    while high + 1 < len(near) and _is_above(near[high + 1], near[high], columns):
        high += 1
    tiers = near[low : high + 1][::-1]
    after_table = floor > 0 and first_row - high - 1 <= floor + 1
    if low > _MAX_LINES_BETWEEN or not _could_head(tiers, columns, after_table):
        return None
    words = _by_column(tiers, columns)
    return (
        HeadingLines(first_row - high - 1, first_row - low, words)
        if sum(map(bool, words.values())) > 1
        else None
    )


def _is_wordy(line: SpacedLine) -> bool:
    return any(len(phrase.words) > _MAX_HEADING_WORDS for phrase in line.phrases)


def _is_wrapped(upper: SpacedLine, lower: SpacedLine, lone: SpacedLine, columns: list[Column]) -> bool:
    """Whether a line with one phrase is part of the heading of one column."""
    phrase, other = lone.phrases[0], upper if lone is lower else lower
    met = sum(column.meets(phrase) for column in columns)
    in_line = any(p.left < phrase.right and phrase.left < p.right for p in other.phrases)
    tight = lower.gap_below(upper) < (_MAX_WRAP_GAP if in_line else 0)
    first = phrase.left <= columns[0].right and not (lower.gap_below(upper) < 0 or len(phrase.text) <= 4)
    return met <= 1 and tight and not first and upper.bold == lower.bold


def _is_above(upper: SpacedLine, lower: SpacedLine, columns: list[Column]) -> bool:
    if lower.gap_below(upper) > _MAX_TIER_GAP or upper.line.text.endswith(":") or upper.page != lower.page:
        return False
    if len(upper.phrases) > 1:
        return upper.bold >= lower.bold and not upper.phrases[0].is_label
    phrase = upper.phrases[0]
    if _is_wrapped(upper, lower, upper, columns):
        return True
    # A title is centred on the table, and a heading over some columns keeps to theirs.
    spanned = [column for column in columns if column.meets(phrase)]
    return (
        len(spanned) > 1
        and all(column.holds_values for column in spanned)
        and lower.gap_below(upper) < _MAX_WRAP_GAP
        and upper.bold == lower.bold
    )


def _could_head(tiers: list[SpacedLine], columns: list[Column], after_table: bool) -> bool:
    phrases = [phrase for tier in tiers for phrase in tier.phrases]
    if any(phrase.follows_colon or phrase.text.endswith(":") for phrase in phrases):
        return False
    if not tiers[0].opens_cells:
        return False
    if all(tier.bold for tier in tiers) or any(tier.names_columns for tier in tiers):
        return True
    # Straight after a table, plain words may be a row of it that has no figures.
    widest = max(tiers, key=lambda tier: len(tier.phrases))
    valued = any(column.holds_values for column in columns[1:])
    named = any(cues.names_column(phrase.text) or cues.is_unit(phrase.words[-1].text) for phrase in phrases)
    whole = len(widest.phrases) == len(columns) and not widest.phrases[0].is_label
    terse = all(len(phrase.words) <= 4 for phrase in phrases)
    return (
        valued
        and terse
        and (named or not after_table)
        and (whole or (named and len(widest.phrases) >= len(columns) - 1))
    )


def _by_column(tiers: list[SpacedLine], columns: list[Column]) -> dict[Column, list[Word]]:
    words: dict[Column, list[Word]] = {column: [] for column in columns}
    widest = max(reversed(tiers), key=lambda tier: len(tier.phrases))
    spans = _with_headings(columns, widest.phrases)
    groups = _repeating_groups(columns, widest.phrases)
    unsure: set[Column] = set()
    for tier in tiers:
        over = tiers.index(tier) < tiers.index(widest)
        for phrase in tier.phrases:
            met = [column for column in columns if spans[column].meets(phrase)]
            if over and len(tier.phrases) == len(groups):
                met = groups[tier.phrases.index(phrase)]
            elif len(met) > 1 and not over:
                parts = _at_column_edges(phrase, met, tier.size)
                unsure.update(() if parts else met)
                for column, part in zip(met, parts, strict=False):
                    words[column] += part
                continue
            for column in met:
                words[column] += phrase.words
    return {column: [] if column in unsure else found for column, found in words.items()}


def _with_headings(columns: list[Column], phrases: list[LinePiece]) -> dict[Column, Column]:
    """Each column, widened to its heading. One that is set left may not reach figures that are set right."""
    spans = {column: Column(column.left, column.right) for column in columns}
    in_order = len(phrases) == len(columns) and all(
        other is column or not other.meets(phrase)
        for column, phrase in zip(columns, phrases, strict=True)
        for other in columns
    )
    for index, phrase in enumerate(phrases):
        met = [columns[index]] if in_order else [column for column in columns if column.meets(phrase)]
        if len(met) == 1:
            span = spans[met[0]]
            span.left, span.right = min(span.left, phrase.left), max(span.right, phrase.right)
    return spans


def _repeating_groups(columns: list[Column], phrases: list[LinePiece]) -> list[list[Column]]:
    """The runs of columns with the same headings, such as "Area, Yield" once for each season."""
    texts = [phrase.text for phrase in phrases]
    for width in range(2, len(texts) // 2 + 1):
        count = 1
        while texts[-(count + 1) * width : -count * width] == texts[-width:]:
            count += 1
        if count > 1 and count * width <= len(columns) and len(columns) - len(texts) in (0, 1, 2):
            repeated = columns[-count * width :]
            return [repeated[start : start + width] for start in range(0, len(repeated), width)]
    return []


def _at_column_edges(phrase: LinePiece, columns: list[Column], size: float) -> list[list[Word]]:
    """Headings that have run together, parted where a word is flush with a column. Empty if none is."""
    parts: list[list[Word]] = [[]]
    for word in phrase.words:
        if parts[-1] and len(parts) < len(columns):
            this, following = columns[len(parts) - 1 : len(parts) + 1]
            slip = min(abs(word.box.left - following.left), abs(parts[-1][-1].box.right - this.right))
            if slip < 0.15 * size or word.box.left - parts[-1][-1].box.right > 0.5 * size:
                parts.append([])
        parts[-1].append(word)
    return parts if len(parts) == len(columns) else []
