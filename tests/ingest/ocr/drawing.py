"""Draws the pictures that the OCR tests read."""

import io
from collections.abc import Sequence

from PIL import Image, ImageDraw, ImageFont

from ingest.page import Page, Word

DPI = 200
ENGLISH = ("Spray 250 ml of Zentrol in each hectare.", "Wait for 14 days before the harvest begins.")
MARATHI = ("पात्र अर्जदारांना २५०० रुपये अनुदान देण्यात येईल.", "अर्ज तालुका कार्यालयात सादर करावा लागेल.")
HINDI = ("किसानों को यह राशि बैंक के खाते में दी जाएगी।", "आवेदन के लिए कोई शुल्क नहीं लिया जाता है।")


def font(text: str, points: float = 12, style: str = "Regular") -> ImageFont.FreeTypeFont:
    devanagari = any("\u0900" <= letter <= "\u097f" for letter in text)
    family = "NotoSansDevanagari" if devanagari else "NotoSans"
    return ImageFont.truetype(f"{family}-{style}.ttf", points * DPI / 72)


def write(image: Image.Image, x: float, y: float, text: str, fill: int = 0, **face) -> None:
    """`y` is the baseline. Each word is set in the font for its script."""
    draw = ImageDraw.Draw(image)
    for word in text.split():
        chosen = font(word, **face)
        draw.text((x, y), word, fill, chosen, anchor="ls")
        x += draw.textlength(word, chosen) + 0.3 * chosen.size


def paper(lines: Sequence[str], size: tuple[int, int] | None = None) -> Image.Image:
    image = Image.new("L", size or (900, 100 + 60 * len(lines)), 255)
    for n, line in enumerate(lines):
        write(image, 60, 90 + 60 * n, line)
    return image


def table(rows: Sequence[Sequence[str]], cell: tuple[int, int] = (220, 56)) -> Image.Image:
    """Its top left corner is at (40, 40), and the print stands close to the rules."""
    width, height = cell
    image = Image.new("L", (80 + width * len(rows[0]), 280 + height * len(rows)), 255)
    for r, row in enumerate(rows):
        for c, text in enumerate(row):
            x, y = 40 + c * width, 40 + r * height
            ImageDraw.Draw(image).rectangle((x, y, x + width + 1, y + height + 1), outline=0, width=2)
            write(image, x + 7, y + 40, text)
    return image


def saved(image: Image.Image, kind: str, **options) -> bytes:
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def texts(page: Page) -> tuple[str, ...]:
    return tuple(line.text for line in page.lines)


def words(page: Page) -> dict[str, Word]:
    return {word.text: word for line in page.lines for word in line.words}
