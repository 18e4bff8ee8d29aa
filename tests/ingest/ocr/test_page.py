import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter

from index.language.folding import ascii_digits
from ingest.ocr.page import recognise
from ingest.ocr.words import UNREAD, with_broken_numbers_unchecked, with_poor_print_unchecked
from ingest.page import Box, Line, Word
from tests.ingest.ocr.drawing import DPI, ENGLISH, HINDI, MARATHI, paper, table, texts, words, write


def read(image):
    return recognise(image, 3, DPI)


def assert_points_at_ink(page, text, marked, slack=0.01):
    """`marked` is the same picture with only that word on it."""
    ys, xs = np.nonzero(np.asarray(marked) < 128)
    middle = (xs.min() + xs.max()) / 2 / marked.width, (ys.min() + ys.max()) / 2 / marked.height
    assert page.in_view(words(page)[text].box).centre == pytest.approx(middle, abs=slack + 0.005)


@pytest.mark.slow
@pytest.mark.parametrize("lines", [ENGLISH, MARATHI, HINDI, (*MARATHI, ENGLISH[0], *HINDI)])
def test_each_line_is_read_in_its_own_language(lines):
    page = read(paper(lines))
    assert texts(page) == lines
    assert {word.page for word in words(page).values()} == {page.number} == {3}
    assert not any(word.unchecked for word in words(page).values())


@pytest.mark.slow
def test_latin_words_and_figures_inside_marathi():
    lines = (MARATHI[0], "अर्ज Online Portal वर 1750 रुपये भरून करावा.")
    assert texts(read(paper(lines))) == lines


@pytest.mark.slow
@pytest.mark.parametrize(("lines", "degrees"), [(ENGLISH, 90), (MARATHI, 180), (MARATHI, 273), (ENGLISH, -7)])
def test_turned_and_skewed_pages(lines, degrees):
    def turn(image):
        return image.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=255)

    image, first = paper(lines), lines[0].split()[0]
    page = read(turn(image))
    assert texts(page) == lines
    assert_points_at_ink(page, first, turn(paper([first], image.size)))


def photograph(image, desk):
    """In perspective, with the light falling away to one side."""
    width, height = image.size
    flat = np.float32([[0, 0], [width, 0], [width, height], [0, height]])
    seen = np.float32([[170, 90], [1000, 130], [1060, 800], [90, 770]])
    warp = cv2.getPerspectiveTransform(flat, seen)
    return cv2.warpPerspective(np.asarray(image), warp, (1150, 900), borderValue=desk)


@pytest.mark.slow
def test_phone_photograph():
    lines = (*ENGLISH, *MARATHI)
    shot = photograph(paper(lines, (900, 700)), desk=50) * np.linspace(0.55, 0.95, 1150)
    shot += np.random.default_rng(0).normal(0, 4, shot.shape)
    page = read(Image.fromarray(shot.clip(0, 255).astype(np.uint8)))
    assert texts(page) == lines
    assert page.rules == ()
    assert_points_at_ink(page, "Spray", Image.fromarray(photograph(paper(["Spray"], (900, 700)), desk=255)))


@pytest.mark.slow
def test_print_in_a_hard_shadow_is_kept():
    shot = np.array(paper(ENGLISH * 2))
    shot[170:] //= 3
    assert texts(read(Image.fromarray(shot))) == ENGLISH * 2


@pytest.mark.slow
@pytest.mark.parametrize("text", ["906", "Zentrol", "अनुदान"])
def test_a_lone_word_on_a_page_or_in_a_crop(text):
    image = paper([text], (1200, 1600))
    assert texts(read(image)) == texts(read(image.crop((55, 50, 200, 108)))) == (text,)


@pytest.mark.parametrize(
    ("size", "shade"), [((1, 1), 0), ((3, 900), 255), ((800, 800), 255), ((800, 800), 0)]
)
def test_blank_pages(size, shade):
    page = read(Image.new("L", size, shade))
    assert (page.lines, page.rules) == ((), ())


@pytest.mark.parametrize("mode", ["L", "1"])
def test_a_page_that_is_all_photograph(mode):
    foliage = Image.fromarray(np.random.default_rng(2).integers(0, 255, (70, 90), np.uint8))
    assert read(foliage.resize((900, 700), Image.Resampling.BICUBIC).convert(mode)).lines == ()


def test_grainy_blank_page():
    grain = np.random.default_rng(0).normal(215, 9, (900, 700)).clip(0, 255).astype(np.uint8)
    assert read(Image.fromarray(grain)).lines == ()


@pytest.mark.slow
def test_photographs_stamps_and_signatures_give_no_lines():
    image, random = paper(ENGLISH, (900, 900)), np.random.default_rng(1)
    foliage = Image.fromarray(random.integers(0, 255, (30, 40), np.uint8))
    image.paste(foliage.resize((400, 300), Image.Resampling.BICUBIC), (60, 240))
    draw = ImageDraw.Draw(image)
    draw.ellipse((600, 280, 800, 480), outline=60, width=5)
    draw.regular_polygon((700, 380, 30), 5, fill=60)
    turns = np.linspace(0, 30, 400)
    xs, ys = 450 + 10 * turns + 25 * np.cos(turns), 720 - 2 * turns + 45 * np.sin(turns) * np.cos(turns / 3)
    draw.line(list(zip(xs, ys, strict=True)), 0, 3)
    assert texts(read(image)) == ENGLISH


@pytest.mark.slow
@pytest.mark.parametrize(
    "rows",
    [
        [["Crop", "Dose", "Days"], ["Cotton", "0.75", "7"], ["Rice", "190-220", "-"], ["Okra", "1,250", "1"]],
        [["तालुका", "रक्कम", "दिवस"], ["शिरूर", "१२.५०", "५"], ["बारामती", "३४०", "७"]],
    ],
)
def test_ruled_table_is_read_cell_by_cell(rows):
    page = read(table(rows).rotate(1, Image.Resampling.BICUBIC, fillcolor=255))
    assert texts(page) == tuple(cell for row in rows for cell in row)
    uprights = [rule for rule in page.rules if rule.height > rule.width]
    assert (len(uprights), len(page.rules) - len(uprights)) == (4, len(rows) + 1)
    assert np.diff(sorted(rule.left for rule in uprights)) == pytest.approx(220 * 72 / DPI, abs=1)
    assert not any(w.box.left < rule.left < w.box.right for w in words(page).values() for rule in uprights)


@pytest.mark.slow
def test_white_headings_on_a_dark_band():
    image = table([["", ""], ["Cotton", "250"], ["Groundnut", "125"]])
    ImageDraw.Draw(image).rectangle((40, 40, 481, 96), fill=50)
    write(image, 50, 80, "Crop", fill=255)
    write(image, 270, 80, "Dose", fill=255)
    assert " ".join(texts(read(image))) == "Crop Dose Cotton 250 Groundnut 125"


@pytest.mark.slow
def test_a_smudged_cell_is_marked_rather_than_empty():
    image = table([["Crop", "Dose"], ["Cotton", "8365"], ["Groundnut", "125"]])
    smudge = (264, 102, 400, 148)
    image.paste(
        image.crop(smudge).filter(ImageFilter.GaussianBlur(5)).point(lambda v: 255 * (v > 200)), smudge
    )
    (word,) = read(image).lines[3].words
    assert word.unchecked
    assert word.text == UNREAD or word.text.isalnum()


@pytest.mark.slow
def test_rupee_sign_is_not_read_as_a_digit():
    lines = ("The limit is ₹50,000 for each borrower.", "A fee of ₹ 275 or (₹3.5 lakh) and 2500 more.")
    assert texts(read(paper(lines))) == lines


@pytest.mark.slow
def test_zeros_at_the_end_of_a_devanagari_figure_are_kept():
    image = paper(["", MARATHI[1]])
    write(image, 60, 90, "एकूण १०,००० रुपये", points=10)
    assert "१०,०००" in words(read(image))


@pytest.mark.slow
def test_no_wrong_figure_is_checked_as_the_print_decays():
    figures = ["1.5", "0.25", "12,500", "1.075", "38.6", "110", "5.08", "6,380"]
    image = paper(
        [
            f"Use {one} litres or {other} grams."
            for one, other in zip(figures[::2], figures[1::2], strict=True)
        ]
    )
    checked = []
    for blur, level in [(0.5, 128), (1.6, 110), (2.0, 120), (2.4, 190)]:
        worn = image.filter(ImageFilter.GaussianBlur(blur)).point([255 * (v > level) for v in range(256)])
        found = words(read(worn)).values()
        checked.append({w.text for w in found if any(map(str.isdigit, w.text)) and not w.unchecked})
    assert checked[0] == set(figures)
    assert set().union(*checked) == set(figures)


@pytest.mark.slow
def test_sizes_and_weight_tell_a_heading_from_the_body():
    image = paper(["", *ENGLISH, *MARATHI])
    write(image, 60, 80, "Terms of the Loan", points=18, style="Bold")
    heading, *body = read(image).lines
    assert {(round(word.size / 3), word.bold) for word in heading.words} == {(6, True)}
    ((size, bold),) = {(word.size, word.bold) for line in body for word in line.words}
    assert (size, bold) == (pytest.approx(12, abs=1.3), False)


@pytest.mark.slow
def test_figures_near_a_stamp_are_read_and_one_that_it_touches_is_unchecked():
    image = paper(ENGLISH, (1100, 700))
    for y, row in ((260, ("Walls", "1250", "78,946")), (520, ("Gates", "3750", "73,647"))):
        for x, text in zip((60, 400, 760), row, strict=True):
            write(image, x, y, text)
    draw = ImageDraw.Draw(image)
    for inset in (0, 10, 60):
        draw.ellipse((570 + inset, 285 + inset, 810 - inset, 525 - inset), outline=90, width=5)
    for n, text in enumerate(("PAID", "VALUER", "OFFICE", "SEAL")):
        write(image, 640, 325 + 55 * n, text, fill=90)
    found = words(read(image))
    assert not found["78,946"].unchecked
    assert all(word.unchecked for text, word in found.items() if text.endswith("647"))
    assert any(text.endswith("647") for text in found)


def test_a_scrawl_that_finishes_a_number_is_unchecked():
    def doubted(*printed):
        places = (Box(60 * n, 0, 60 * n + 55, 10) for n in range(len(printed)))
        line = Line(tuple(Word(text, box=box, size=10) for text, box in zip(printed, places, strict=True)))
        return [word.text for word in with_broken_numbers_unchecked(line).words if word.unchecked]

    assert doubted("HO/2031-32/", "कु", "Dated") == ["कु"]
    assert doubted("Rs.", "50/", "day") == doubted("Rs.", "50/-", "or") == doubted("and/", "or") == []


@pytest.mark.parametrize(("doubted", "expected"), [(2, 2), (7, 10)])
def test_where_most_figures_are_in_doubt_all_are(doubted, expected):
    lines = [Line((Word("Rate"), Word("75", unchecked=n < doubted))) for n in range(10)]
    assert sum(word.unchecked for line in with_poor_print_unchecked(lines) for word in line.words) == expected


@pytest.mark.slow
def test_a_hindi_number_with_no_spaces_is_not_dropped():
    image = paper(("", *HINDI))
    write(image, 60, 60, "प्र.का./अग्रिम/परिपत्र/01/2031-32/")
    ImageDraw.Draw(image).line([(455, 62), (465, 30), (475, 60), (490, 35), (500, 58)], width=3)
    assert "/2031" in ascii_digits(texts(read(image))[0])
