"""Which route a page's text takes, and that none of them ends in plausible garbage."""

from collections import Counter

import pytest

from index.language.folding import ascii_digits
from ingest.page import Page
from ingest.pdf import patching, spot_check
from ingest.pdf.legacy import is_suspect
from ingest.pdf.pages import read_pages
from tests.pdfs import (
    SERIF_DEVANAGARI,
    chromium_pdf,
    legacy_pdf,
    picture_of,
    raw_pdf,
    stream,
    unicode_map,
    word_pdf,
)

MARATHI = [
    "जिल्हा कार्यालयाने निधी वितरित करावा",
    "शेतकरी गटांना विना तारण कर्ज मिळेल",
    "प्रशिक्षण पूर्ण झाल्यावर माहिती सादर करावी",
]
# No sign here moves or joins, so a font with no shaping draws it properly.
SIMPLE = ["गावात पाऊस चांगला झाला आहे", "शेतकरी आता भात लागवड करतील", "सरकार नवीन योजना सुरू करणार आहे"]
ENGLISH = [
    "Every branch shall display the revised charges on its notice board.",
    "The limit for a small holding is raised to 75000 with immediate effect.",
    "Managers shall report progress to the regional office each quarter.",
    "These instructions apply to all loans that are sanctioned after today.",
]
STRIPPED = {"font": SERIF_DEVANAGARI, "without": ("GSUB", "cmap")}


def typed(lines, y=520, setting=""):
    return f"q BT {setting} /H 12 Tf 20 TL 60 {y} Td " + " ".join(f"({line}) '" for line in lines) + " ET Q "


def texts(page):
    return [line.text for line in page.lines]


def share_read(page, lines):
    wanted = " ".join(lines).split()
    return sum(word in " ".join(texts(page)).split() for word in wanted) / len(wanted)


@pytest.mark.slow
@pytest.mark.parametrize("family", ["Noto Sans Devanagari", "Noto Serif Devanagari"])
def test_chromium_output_is_read_exactly(family, tmp_path):
    lines = [*MARATHI, "आर्थिक वर्ष २०२५-२६ साठी सिंचन मर्यादा"]
    html = f"<body style='font-family: {family}'>" + "".join(f"<p>{line}" for line in lines)
    (page,) = read_pages(chromium_pdf(html, tmp_path))
    assert texts(page) == lines
    assert page.method != "ocr"


@pytest.mark.slow
def test_a_stripped_font_with_a_wrong_map_goes_to_ocr_and_the_english_stays():
    (page,) = read_pages(word_pdf(MARATHI, also=typed(ENGLISH), **STRIPPED))
    assert page.method == "ocr"
    assert share_read(page, MARATHI) > 0.9
    assert texts(page)[3:] == ENGLISH


@pytest.mark.slow
def test_a_cff_font_with_a_wrong_map_goes_to_ocr():
    (page,) = read_pages(word_pdf(MARATHI, cff=True))
    assert page.method == "ocr"
    assert share_read(page, MARATHI) > 0.9


def test_a_word_that_ocr_cannot_see_leaves_a_mark(monkeypatch):
    nothing = Page(1, 595, 842, "ocr", (), (), (1 / 595, 0, 0, 1 / 842, 0, 0))
    monkeypatch.setattr(patching, "recognise", lambda *_, upright: nothing)
    (page,) = read_pages(word_pdf(MARATHI, **STRIPPED))
    assert [(word.text, word.unchecked) for word in page.lines[0].words] == [("\ufffd", True)] * 5


@pytest.mark.slow
def test_a_wrong_map_that_spells_possible_words_is_caught():
    swap = str.maketrans("रतक", "तकर")
    (page,) = read_pages(word_pdf(SIMPLE, remap=lambda text: text.translate(swap), **STRIPPED))
    assert page.method == "ocr"
    assert share_read(page, SIMPLE) > 0.9


@pytest.mark.slow
def test_one_wrong_digit_in_a_map_is_caught():
    lines = [*SIMPLE, "एकूण २६५ गावे आहेत"]
    (page,) = read_pages(word_pdf(lines, remap=lambda text: text.replace("६", "०"), **STRIPPED))
    assert "265" in ascii_digits(texts(page)[3])
    assert share_read(page, SIMPLE) > 0.9


def test_an_english_circular_is_not_ocred_for_its_letterhead(monkeypatch):
    monkeypatch.setattr(spot_check, "read_lines", None)
    (page,) = read_pages(word_pdf(MARATHI[:1], top=60, also=typed(ENGLISH), **STRIPPED))
    assert (page.method, texts(page)) == ("text", ENGLISH)


@pytest.mark.slow
@pytest.mark.parametrize("keys", ["kjdrlxoeinsgvhuyatbcfmpqwz;[]", "ÖÆü¸ÂÒß¿Ã®×¬¾ÛúÞõÝ¤Óêåæ¯Ï³´µ"])
def test_a_legacy_font_is_noticed_without_its_name(keys):
    letters = [letter for letter, _ in Counter("".join(SIMPLE).replace(" ", "")).most_common()]
    (page,) = read_pages(legacy_pdf(SIMPLE, {" ": " "} | dict(zip(letters, keys, strict=False))))
    assert page.method == "ocr"
    assert share_read(page, SIMPLE) > 0.8


@pytest.mark.parametrize(
    ("text", "suspect"),
    [
        ("fdlkuksa dks chtksa dk forj.k ftyk dk;kZy; }kjk fd;k tk,xk", True),
        ("_hmamï´> emgZ H¥$fr {d^mJ", True),
        ("7KH OLPLW LV UDLVHG WR ILYH WKRXVDQG", True),
        (" ".join(ENGLISH), False),
        ("Zorbathion 25% EC 600 ml/ha at 30°C ± 2", False),
    ],
)
def test_what_raises_suspicion(text, suspect):
    assert is_suspect("F1", Counter(text.split())) == suspect


def test_a_type3_font_is_read_through_its_map():
    shape = stream(b"600 0 0 0 500 700 d1 0 0 500 700 re f")
    font = (
        "/Subtype /Type3 /FontBBox [0 0 500 700] /FontMatrix [0.001 0 0 0.001 0 0] /FirstChar 1 /LastChar 2"
        " /Widths [600 600] /Encoding << /Differences [1 /g1 /g2] >> /CharProcs << /g1 3 0 R /g2 3 0 R >>"
    )
    data = raw_pdf(
        "BT /T 12 Tf 60 700 Td <0102> Tj ET",
        resources=f"/Font << /T << {font} /ToUnicode 4 0 R >> >>",
        objects=(shape, unicode_map({1: "o", 2: "n"}, digits=2)),
    )
    (word,) = read_pages(data)[0].lines[0].words
    assert (word.text, word.size, round(word.box.width, 1)) == ("on", 12, 14.4)


OLD_OCR = ["Tbe 1imit is raised to 15000"] * 4


@pytest.mark.slow
@pytest.mark.parametrize(
    ("under", "over"),
    [("", typed(OLD_OCR, setting="3 Tr")), (typed(OLD_OCR), ""), ("", typed(["Signed copy"], y=100))],
    ids=["invisible old OCR", "old OCR under the scan", "a stamp"],
)
def test_a_scan_is_ocred_whatever_text_comes_with_it(under, over):
    paint, image = picture_of(raw_pdf(typed(ENGLISH)))
    (page,) = read_pages(
        raw_pdf(f"{under} {paint} {over}", resources="/XObject << /Im 3 0 R >>", objects=(image,))
    )
    assert page.method == "ocr"
    assert share_read(page, ENGLISH) > 0.95
    assert "15000" not in " ".join(texts(page))


@pytest.mark.slow
def test_a_pasted_picture_of_text_is_read_in_its_place():
    paint, image = picture_of(raw_pdf(typed(ENGLISH)))
    content = (
        paint + " " + typed(["Sums above this line are final."] * 8, 760) + typed(["End of the note."], 200)
    )
    (page,) = read_pages(raw_pdf(content, resources="/XObject << /Im 3 0 R >>", objects=(image,)))
    assert texts(page)[7:] == ["Sums above this line are final.", *ENGLISH, "End of the note."]
