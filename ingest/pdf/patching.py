"""Reads by OCR only the parts of a page that its text layer does not give, and puts them in place."""

from dataclasses import dataclass, replace

import numpy as np
from PIL import Image

from ingest.ocr.page import recognise
from ingest.page import Box, Line, Page, Word
from ingest.pdf.draft import Draft
from ingest.pdf.geometry import grown, moved, pixels, then
from ingest.pdf.opening import POINTS_PER_INCH

# In ems: vowel signs reach this far beyond a word's box.
_OVERHANG = 0.3
# In points: a picture's short words and rules lie this far beyond the print that was noticed in it.
_PICTURE_MARGIN = 12
_WHITE = 255


@dataclass(frozen=True, slots=True)
class Gapped:
    """A line of the text layer."""

    kept: tuple[Word, ...]
    unread: tuple[Word, ...]


def patched(draft: Draft, lines: list[Gapped], picture: Box | None) -> tuple[list[Line], list[Box]]:
    """The page's lines with their gaps filled, and any rules found in the picture."""
    image, scale = draft.picture()
    seen = recognise(
        _wanted(image, scale, draft, lines, picture), draft.sheet.number, scale * POINTS_PER_INCH
    )
    to_page = then(seen.to_view, (draft.box.width, 0, 0, draft.box.height, 0, 0))
    seen = replace(
        seen,
        lines=tuple(
            Line(tuple(replace(word, box=moved(word.box, to_page)) for word in line.words))
            for line in seen.lines
        ),
    )
    rules = [moved(rule, to_page) for rule in seen.rules]
    return _merged(lines, seen, scale, image.size, picture), [
        rule for rule in rules if picture and picture.holds(*rule.centre)
    ]


def picture_area(squares: list[Box], page: Box) -> Box:
    """The full width of the page, since a table's narrow columns are too short to be noticed as print."""
    around = grown(Box.around(squares), 0, _PICTURE_MARGIN)
    return Box(page.left, around.top, page.right, around.bottom)


def _wanted(
    image: Image.Image, scale: float, draft: Draft, lines: list[Gapped], picture: Box | None
) -> Image.Image:
    """The page with all else painted out. Its rules stay, because OCR keeps cells apart by them."""
    shown = np.zeros((image.height, image.width), bool)
    if picture:
        shown[pixels(picture, scale)] = True
    unread = [word for line in lines for word in line.unread]
    for word in unread:
        shown[pixels(_with_signs(word), scale)] = True
    for word in (word for line in lines for word in line.kept):
        shown[pixels(grown(word.box, 0, word.size * _OVERHANG / 2), scale)] = False
    for box in [word.box for word in unread] + [grown(rule, 0.5, 0.5) for rule in draft.rules]:
        shown[pixels(box, scale)] = True
    return Image.fromarray(np.where(shown, np.asarray(image), np.uint8(_WHITE)))


def _with_signs(word: Word) -> Box:
    return grown(word.box, word.size * _OVERHANG, word.size * _OVERHANG)


def _merged(
    lines: list[Gapped], seen: Page, scale: float, size: tuple[int, int], picture: Box | None
) -> list[Line]:
    unread = [(at, word) for at, line in enumerate(lines) for word in line.unread]
    gap_at = np.full(size[::-1], -1, np.int32)
    for boxes in [_with_signs(word) for _, word in unread], [word.box for _, word in unread]:
        for gap, box in enumerate(boxes):
            gap_at[pixels(box, scale)] = gap
    words = [list(line.kept) for line in lines]
    pictured = []
    for line in seen.lines:
        loose = []
        for word in line.words:
            x, y = word.box.centre
            gap = int(gap_at[pixels(grown(Box(x, y, x, y), 0.1, 0.1), scale)].max(initial=-1))
            if gap >= 0:
                words[unread[gap][0]].append(_in_place_of(unread[gap][1], word))
            elif picture and picture.holds(x, y):
                loose.append(word)
        pictured += [Line(tuple(loose))] if loose else []
    filled = [
        Line(tuple(sorted(found, key=lambda word: word.box.left)) if line.unread else line.kept)
        for line, found in zip(lines, words, strict=True)
        if found
    ]
    below = (at for at, line in enumerate(filled) if picture and line.box.top > picture.centre[1])
    place = next(below, len(filled))
    return filled[:place] + pictured + filled[place:]


def _in_place_of(unread: Word, word: Word) -> Word:
    """The text layer still knows the word's height and weight better than OCR does."""
    box = Box(word.box.left, unread.box.top, word.box.right, unread.box.bottom)
    return replace(word, box=box, size=unread.size, bold=unread.bold, raised=unread.raised)
