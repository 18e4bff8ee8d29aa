import struct
import zlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import ExifTags, Image, ImageOps

from ingest.errors import DamagedFileError, EmptyFileError, OverLimitError, ReadError, WrongFormatError
from ingest.ocr import pictures
from ingest.ocr.pictures import picture_page, read_pictures
from tests.ingest.ocr.drawing import DPI, ENGLISH, MARATHI, paper, saved, texts

PAGE = paper(ENGLISH)


def transparent():
    image = Image.new("RGBA", PAGE.size, "black")
    image.putalpha(ImageOps.invert(PAGE))
    return image


def on_its_side(kind):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    return saved(PAGE.rotate(90, expand=True), kind, exif=exif)


FAX = PAGE.resize((PAGE.width, PAGE.height // 2)).convert("1", dither=Image.Dither.NONE)
AS_SAVED = {
    "transparent": lambda: saved(transparent(), "PNG"),
    "grey and transparent": lambda: saved(transparent().convert("LA"), "PNG"),
    "transparent palette": lambda: saved(transparent().quantize(), "PNG"),
    "palette": lambda: saved(PAGE.convert("RGB").quantize(16), "PNG"),
    "cmyk": lambda: saved(PAGE.convert("CMYK"), "JPEG"),
    "16-bit": lambda: saved(Image.fromarray(np.asarray(PAGE).astype(np.uint16) * 250 + 900), "PNG"),
    "1-bit": lambda: saved(PAGE.convert("1", dither=Image.Dither.NONE), "TIFF", compression="group4"),
    "fax": lambda: saved(FAX, "TIFF", compression="group3", dpi=(200, 100)),
    "exif jpeg": lambda: on_its_side("JPEG"),
    "exif tiff": lambda: on_its_side("TIFF"),
    "jpeg with a preview": lambda: saved(PAGE, "MPO", save_all=True, append_images=[PAGE.reduce(4)]),
}


@pytest.mark.parametrize("kind", AS_SAVED)
def test_every_way_of_saving_shows_the_same_page(kind):
    view = picture_page(AS_SAVED[kind](), 1)
    assert view.size == PAGE.size
    assert view.mode in ("L", "RGB")
    assert np.abs(np.asarray(view.convert("L"), int) - np.asarray(PAGE)).mean() < 5


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["transparent", "fax", "jpeg with a preview"])
def test_and_reads_the_same(kind):
    assert [texts(page) for page in read_pictures(AS_SAVED[kind]())] == [ENGLISH]


@pytest.mark.slow
def test_pages_of_a_tiff():
    rest = [Image.new("L", (300, 300), 255), paper(MARATHI)]
    data = saved(PAGE, "TIFF", save_all=True, append_images=rest, dpi=(DPI, DPI))
    pages = read_pictures(data)
    assert [(page.number, texts(page)) for page in pages] == [(1, ENGLISH), (2, ()), (3, MARATHI)]
    assert pages[0].width == pytest.approx(PAGE.width * 72 / DPI, abs=1)
    assert picture_page(data, 2).size == (300, 300)
    with pytest.raises(IndexError):
        picture_page(data, 4)


def test_a_picture_with_no_true_dpi_is_taken_for_a4():
    (page,) = read_pictures(saved(Image.new("L", (700, 990), 255), "JPEG", dpi=(72, 72)))
    assert page.height == pytest.approx(842, abs=1)


def png_claiming(width, height):
    data = saved(Image.new("L", (8, 8)), "PNG")
    header = b"IHDR" + struct.pack(">II", width, height) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("data", "error"),
    [
        (b"", EmptyFileError),
        (b"%PDF-1.7", WrongFormatError),
        (saved(PAGE, "GIF"), WrongFormatError),
        (saved(PAGE, "PNG")[:20], DamagedFileError),
        (saved(PAGE, "PNG")[:3000], DamagedFileError),
        (saved(PAGE, "JPEG")[:3000], DamagedFileError),
        (saved(PAGE, "TIFF", save_all=True, append_images=[PAGE])[:300_000], DamagedFileError),
        (png_claiming(12_000, 11_000), OverLimitError),
        (png_claiming(90_000, 90_000), OverLimitError),
    ],
    ids=lambda value: getattr(value, "__name__", "file"),
)
def test_bad_files_are_refused_before_any_ocr(data, error, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(error):
        read_pictures(data)


def test_too_many_pages(monkeypatch):
    monkeypatch.setattr(pictures, "MAX_PAGES", 2)
    dot = Image.new("L", (1, 1))
    assert len(read_pictures(saved(dot, "TIFF", save_all=True, append_images=[dot]))) == 2
    with pytest.raises(OverLimitError, match="over 2 pages"):
        read_pictures(saved(dot, "TIFF", save_all=True, append_images=[dot, dot]))


@pytest.mark.filterwarnings("ignore")
@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.sampled_from(["PNG", "JPEG", "TIFF"]), st.integers(0, 199), st.integers(0, 255))
def test_a_changed_byte_gives_a_picture_or_a_refusal(kind, place, value):
    data = bytearray(saved(PAGE.reduce(10), kind, dpi=(200, 200)))
    data[place] = value
    try:
        outcome = picture_page(bytes(data), 1).mode
    except ReadError:
        outcome = "refused"
    assert outcome in ("L", "RGB", "refused")
