"""Reads by OCR only the parts of a page that its text layer does not give, and puts them in place."""

from dataclasses import dataclass, replace

import numpy as np
from PIL import Image

from ingest.devanagari.script import UNKNOWN
from ingest.ocr.page import recognise
from ingest.page import Box, Line, Word
from ingest.pdf.draft import DraftPage
from ingest.pdf.geometry import compose, grown, pixels, transformed
from ingest.pdf.opening import POINTS_PER_INCH

# In ems: vowel signs reach this far beyond a word's box.
_OVERHANG = 0.3
# In points: a picture's short words and rules lie this far beyond the print that was noticed in it.
_PICTURE_MARGIN = 12
# A picture with less than a line of real words is a drawing, in which OCR sees stray letters.
_MIN_WORDS, _WORD_LENGTH = 10, 3
_WHITE = 255
_KEPT, _NOBODY = -2, -1


@dataclass(frozen=True, slots=True)
class GappedLine:
    """A line of the text layer: the words that are believed, and those left to OCR."""

    kept: tuple[Word, ...]
    unread: tuple[Word, ...]


def patched(draft: DraftPage, lines: list[GappedLine], picture: Box | None) -> tuple[list[Line], list[Box]]:
    """The page's lines with their gaps filled, and any rules found in the picture."""
    image, scale = draft.picture()
    wanted = _wanted(image, scale, lines, draft.rules, picture)
    upright = not (picture or any(word.angle for line in lines for word in line.unread))
    seen = recognise(wanted, draft.pdf_page.number, scale * POINTS_PER_INCH, upright=upright)
    to_page = compose(seen.to_view, (draft.box.width, 0, 0, draft.box.height, 0, 0))
    read = [[replace(word, box=transformed(word.box, to_page)) for word in line.words] for line in seen.lines]
    rules = [transformed(rule, to_page) for rule in seen.rules]
    merged = _merged(lines, read, _owners(lines, image, scale), scale, picture)
    return merged, [rule for rule in rules if picture and picture.holds(*rule.centre)]


def picture_area(squares: list[Box], page: Box) -> Box:
    """The area to read by OCR around squares of print.

    It takes the page's full width, since a table's narrow columns are too short to be noticed as print.
    """
    around = grown(Box.around(squares), 0, _PICTURE_MARGIN)
    return Box(page.left, around.top, page.right, around.bottom)


def _wanted(
    image: Image.Image, scale: float, lines: list[GappedLine], rules: list[Box], picture: Box | None
) -> Image.Image:
    """The page with all else painted out.

    The words beside a gap stay, since OCR misjudges the size and script of a word alone. So do the
    rules, by which it keeps cells apart.
    """
    shown = np.zeros((image.height, image.width), bool)
    if picture:
        shown[pixels(picture, scale)] = True
    beside = {word for line in lines if line.unread for word in line.kept if any(map(str.isalpha, word.text))}
    words = [word for line in lines for word in line.unread] + list(beside)
    for word in words:
        shown[pixels(_with_signs(word), scale)] = True
    for word in (word for line in lines for word in line.kept if word not in beside):
        shown[pixels(grown(word.box, 0, word.size * _OVERHANG / 2), scale)] = False
    for box in [word.box for word in words] + [grown(rule, 0.5, 0.5) for rule in rules]:
        shown[pixels(box, scale)] = True
    return Image.fromarray(np.where(shown, np.asarray(image), np.uint8(_WHITE)))


def _with_signs(word: Word) -> Box:
    return grown(word.box, word.size * _OVERHANG, word.size * _OVERHANG)


def _owners(lines: list[GappedLine], image: Image.Image, scale: float) -> np.ndarray:
    """For each pixel, the number of the unread word that it lies in, or _KEPT, or _NOBODY."""
    owners = np.full((image.height, image.width), _NOBODY, np.int32)
    unread = [word for line in lines for word in line.unread]
    for gap, word in enumerate(unread):
        owners[pixels(_with_signs(word), scale)] = gap
    for word in (word for line in lines for word in line.kept):
        owners[pixels(word.box, scale)] = _KEPT
    for gap, word in enumerate(unread):
        owners[pixels(word.box, scale)] = gap
    return owners


def _merged(
    lines: list[GappedLine], read: list[list[Word]], owners: np.ndarray, scale: float, picture: Box | None
) -> list[Line]:
    gaps = [(index, word) for index, line in enumerate(lines) for word in line.unread]
    words = [list(line.kept) for line in lines]
    touched = {gap for found in read for word in found for gap in np.unique(owners[pixels(word.box, scale)])}
    for gap, (index, word) in enumerate(gaps):
        if gap not in touched and word.box.width >= word.size:
            # A sentence that lost a word would still read as whole, and might mean its opposite.
            words[index].append(replace(word, text=UNKNOWN, unchecked=True))
    pictured = []
    for found in read:
        loose = []
        for word in found:
            x, y = word.box.centre
            owner = int(owners[pixels(Box(x, y, x + 0.01, y + 0.01), scale)].max(initial=_KEPT))
            if owner >= 0:
                words[gaps[owner][0]].append(_in_place_of(gaps[owner][1], word))
            elif owner == _NOBODY and picture and picture.holds(x, y):
                loose.append(word)
        pictured += [Line(tuple(loose))] if loose else []
    if sum(len(word.text) >= _WORD_LENGTH for line in pictured for word in line.words) < _MIN_WORDS:
        pictured = []
    filled = [
        Line(tuple(sorted(found, key=lambda word: word.box.left)) if line.unread else line.kept)
        for line, found in zip(lines, words, strict=True)
        if found
    ]
    below = (index for index, line in enumerate(filled) if picture and line.box.top > picture.centre[1])
    place = next(below, len(filled))
    return filled[:place] + pictured + filled[place:]


def _in_place_of(unread: Word, word: Word) -> Word:
    """An OCR word, set as the unread word that it replaces was.

    The text layer still knows the word's height and weight better than OCR does.
    """
    box = Box(word.box.left, unread.box.top, word.box.right, unread.box.bottom)
    return replace(
        word, box=box, size=unread.size, bold=unread.bold, raised=unread.raised, struck=unread.struck
    )
