import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFont

from ingest.ocr.figures import Attempt, judge_word, may_be_one_number
from ingest.ocr.shapes import rupee_sign
from tests.ingest.ocr.drawing import paper


def verdict(printed, *readings, usual=""):
    ink = np.asarray(paper([printed]).crop((55, 55, 300, 100))) < 128
    return judge_word([Attempt(*reading) for reading in readings], ink, usual)


@pytest.mark.parametrize("printed", ["1.5", "12,500", "1,50,000", "190-220", "(14)", "7%", "11", "Rs.2.75"])
def test_two_sure_readings_that_fit_the_ink_are_checked(printed):
    assert not verdict(printed, (printed, 95, "eng"), (printed, 85, "eng")).unchecked


@pytest.mark.parametrize(
    ("printed", "read"),
    [
        ("1.5", "15"),
        ("Rs.1.5", "Rs.15"),
        (".75", "75"),
        ("15", "1.5"),
        ("1.500", "1,500"),
        ("1,500", "1.500"),
        ("110", "10"),
        ("50", "5O"),
        ("10", "l0"),
        ("25²", "252"),
        ("Part-I", "Part-1"),
        ("I/2041", "1/2041"),
    ],
)
def test_readings_that_agree_on_a_mistake_are_unchecked(printed, read):
    assert verdict(printed, (read, 96, "eng"), (read, 96, "eng")).unchecked


@pytest.mark.parametrize(
    "others",
    [[], [("250", 70, "eng")], [("260", 90, "eng")], [("250", 90, "eng"), ("260", 85, "eng")]],
)
def test_one_sure_reading_or_a_dissent_is_unchecked(others):
    found = verdict("250", ("250", 95, "eng"), *others)
    assert (found.text, found.unchecked) == ("250", True)


def test_a_digit_lost_in_cutting_out_the_word_is_noticed():
    assert verdict("1.09", ("21.09", 91, "eng"), ("1.09", 92, "eng"), ("1.09", 92, "eng")).unchecked


def test_the_english_model_does_not_outvote_devanagari_digits():
    found = verdict("५१.४३", ("५१.४३", 67, "mar"), ("49.83", 88, "eng"), ("49.83", 88, "eng"))
    assert (found.text, found.unchecked) == ("५१.४३", True)


def test_latin_digits_that_only_the_english_model_sees_are_unchecked():
    assert verdict("१५७", ("पृषु", 30, "mar"), ("757", 90, "eng"), ("757", 90, "eng")).unchecked
    assert not verdict("757", ("757", 60, "mar"), ("757", 90, "eng"), ("757", 90, "eng")).unchecked


def test_a_latin_nine_among_devanagari_figures_is_unchecked():
    assert verdict("७", ("9", 95, "mar"), ("9", 95, "eng"), usual="devanagari").unchecked


def test_a_comma_that_groups_no_thousands_is_an_unchecked_point():
    found = verdict("50.00", ("50,00", 90, "eng"), ("50,00", 90, "eng"))
    assert (found.text, found.unchecked) == ("50.00", True)


def test_digits_read_as_letters_are_unchecked():
    assert verdict("50", ("SO", 85, "eng"), ("50", 65, "eng")).unchecked
    assert verdict("m³", ("m?", 89, "eng"), ("m?", 60, "eng")).unchecked
    assert not verdict("Soil", ("Soil", 75, "eng"), ("Soil", 90, "eng")).unchecked


def test_halves_of_a_number():
    assert may_be_one_number("रु.३०.०", "०")
    assert may_be_one_number("10450.", "00")
    assert not may_be_one_number("23,", "2024")
    assert not may_be_one_number("14", "days")


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.integers(1, 999), st.integers(0, 99))
def test_a_lost_point_is_never_checked(whole, fraction):
    read = f"{whole}{fraction}"
    assert verdict(f"{whole}.{fraction}", (read, 96, "eng"), (read, 96, "eng")).unchecked


@pytest.mark.parametrize("face", ["NotoSans-Regular", "NotoSans-Bold", "NotoSerif-Regular", "NotoSerif-Bold"])
def test_only_the_rupee_sign_has_its_shape(face):
    def is_rupee(glyph):
        image = Image.new("L", (90, 90), 255)
        ImageDraw.Draw(image).text((10, 5), glyph, 0, ImageFont.truetype(f"{face}.ttf", 46))
        return rupee_sign(np.asarray(image) < 128) is not None

    assert [glyph for glyph in ["₹", "€", "£", *map(chr, range(33, 127))] if is_rupee(glyph)] == ["₹"]
