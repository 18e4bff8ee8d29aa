"""Reads the picture of one page."""

import numpy as np
from PIL import Image

from ingest.ocr import tesseract
from ingest.page import Box, Line, Page, Word


def recognise(image: Image.Image, number: int, dpi: float) -> Page:
    scale = 72 / dpi
    (found,) = tesseract.read([np.asarray(image.convert("L"))], "mar+eng", tesseract.Layout.PAGE)
    lines = []
    for tokens in found:
        size = Box.around([token.box for token in tokens]).height * scale
        words = []
        for token in tokens:
            box = Box(
                *(scale * x for x in (token.box.left, token.box.top, token.box.right, token.box.bottom))
            )
            words.append(Word(token.text, number, box, size, unchecked=any(map(str.isdigit, token.text))))
        lines.append(Line(tuple(words)))
    width, height = image.width * scale, image.height * scale
    return Page(number, width, height, "ocr", tuple(lines), (), (1 / width, 0, 0, 1 / height, 0, 0))
