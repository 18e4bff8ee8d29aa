"""Opens PNG, JPEG and TIFF files as pages."""

import io

from PIL import Image, ImageOps

from ingest.ocr.page import recognise
from ingest.page import Page


def read_pictures(data: bytes) -> list[Page]:
    return [recognise(picture_page(data, 1), 1, 300)]


def picture_page(data: bytes, number: int) -> Image.Image:
    image = Image.open(io.BytesIO(data))
    image.seek(number - 1)
    return ImageOps.exif_transpose(image)
