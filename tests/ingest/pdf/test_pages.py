"""Words, rules and visibility on pages whose text layer is sound."""

import numpy as np
import pypdfium2
import pytest

from ingest.pdf.geometry import pixels
from ingest.pdf.pages import read_pages
from tests.pdfs import HEIGHT, raw_pdf, stream, text_pdf


def place_text(x, y, text, size=12, before=""):
    return f"q BT {before} /H {size} Tf {x} {y} Td ({text}) Tj ET Q "


def read(content, **options):
    (page,) = read_pages(raw_pdf(content, **options))
    return page


def texts(page):
    return [line.text for line in page.lines]


def words(page):
    return [word for line in page.lines for word in line.words]


SEEN = place_text(60, 700, "Spray at dusk")


def test_paragraphs_read_back_page_by_page():
    pages = read_pages(text_pdf([["First office note.", "कर्जाची मर्यादा ₹ 2 लाख (KCC) आहे."], [], ["Last."]]))
    assert [texts(page) for page in pages] == [
        ["First office note.", "कर्जाची मर्यादा ₹ 2 लाख (KCC) आहे."],
        [],
        ["Last."],
    ]
    assert [page.method for page in pages] == ["glyphs", "text", "text"]
    assert words(pages[2])[0].page == 3


def test_a_word_has_its_box_and_size():
    word = words(read(place_text(100, 700, "Dose", size=20)))[0]
    assert (word.size, word.bold, word.raised) == (20, False, False)
    assert (word.box.left, word.box.width) == pytest.approx((100, 46.7), abs=0.1)
    assert word.box.top < HEIGHT - 700 < word.box.bottom


def test_kerning_joins_and_a_gap_parts():
    assert texts(read("BT /H 12 Tf 60 700 Td [(Wa) 40 (ter) -300 (twice)] TJ ET")) == ["Water twice"]


@pytest.mark.parametrize(
    "hidden",
    [
        place_text(60, 600, "secret", before="3 Tr"),
        place_text(60, 700, "secret", before="3 Tr"),
        place_text(60, 600, "secret", before="1 g"),
        place_text(60, 700, "secret", before="/Clear gs"),
        place_text(60, 600, "secret", size=0.5),
        place_text(-300, 600, "secret"),
        place_text(60, 2000, "secret"),
        "q 0 0 50 50 re W n " + place_text(60, 700, "secret") + "Q",
        "0 0 1 rg 50 590 200 30 re f " + place_text(60, 600, "secret"),
        place_text(60, 700, "secret") + "q 1 g 50 690 200 30 re f Q",
    ],
)
def test_text_that_nobody_sees_is_left_out(hidden):
    page = read(f"q {hidden} Q {SEEN}", resources="/ExtGState << /Clear << /ca 0 >> >>")
    assert texts(page) == ["Spray at dusk"]


def test_white_text_on_a_band_and_highlighted_text_are_seen():
    band = "q 50 590 200 30 re f 1 g " + place_text(60, 600, "Crop") + "Q "
    highlight = "q /Pen gs 1 1 0 rg 50 690 200 30 re f Q"
    page = read(band + SEEN + highlight, resources="/ExtGState << /Pen << /BM /Multiply >> >>")
    assert texts(page) == ["Crop", "Spray at dusk"]


def test_a_slanted_watermark_is_kept_apart_as_a_word():
    page = read(SEEN + "0.8 g BT /H 90 Tf 0.707 0.707 -0.707 0.707 120 250 Tm [(W) 20 (ithdrawn)] TJ ET")
    assert (texts(page), page.watermarks) == (["Spray at dusk"], ("Withdrawn",))


def test_a_stamp_annotation_is_a_watermark_too():
    mark = stream(
        b"BT /H 40 Tf 0.8 0.6 -0.6 0.8 40 20 Tm (Cancelled) Tj ET",
        "/Subtype /Form /BBox [0 0 300 300]",
    )
    stamp = "/Annots [<< /Subtype /Stamp /F 4 /Rect [100 100 400 400] /AP << /N 3 0 R >> >>]"
    assert read(SEEN, page=stamp, objects=(mark,)).watermarks == ("Cancelled",)


@pytest.mark.parametrize("x", [60, 61.3, 62.9, 64.4])
def test_text_struck_twice_appears_once_in_bold(x):
    page = read(place_text(x, 700, "Fill 1100 ml") + place_text(x + 0.4, 700.2, "Fill 1100 ml"))
    assert texts(page) == ["Fill 1100 ml"]
    assert all(word.bold for word in words(page))


def test_a_footnote_mark_does_not_join_a_figure():
    page = read("BT /H 12 Tf 60 700 Td (limit 7) Tj /H 8 Tf 4 Ts (12) Tj /H 12 Tf 0 Ts ( applies) Tj ET")
    assert [(word.text, word.raised) for word in words(page)] == [
        ("limit", False),
        ("7", False),
        ("12", True),
        ("applies", False),
    ]


def test_rules_are_strokes_and_thin_rectangles_but_not_shading():
    drawn = "50 600 m 300 600 l S 50 500 0.5 80 re f 0.9 g 100 100 200 50 re f 1 G 50 300 m 300 300 l S 0 g "
    level, upright = read(drawn + SEEN).rules
    assert (level.left, level.right, level.centre[1]) == (50, 300, HEIGHT - 600)
    assert (upright.width, upright.height) == (0.5, 80)


def test_a_hairline_between_white_cells_is_a_rule_and_their_margins_are_not():
    cells = "q 50 600.2 200 0.4 re f 1 g 50 597 200 3.1 re f 50 600.7 200 3 re f Q "
    assert [rule.height for rule in read(cells + SEEN).rules] == [pytest.approx(0.4)]


def test_a_white_grid_on_shading_is_ruled():
    assert len(read("q 0.7 g 50 500 200 100 re f 1 G 50 550 m 250 550 l S Q " + SEEN).rules) == 1


def test_figures_in_neighbouring_cells_stay_apart():
    cells = place_text(60, 700, "250") + place_text(81, 700, "14")
    assert texts(read(cells)) == ["25014"]
    assert texts(read(cells + "80.5 690 m 80.5 720 l S")) == ["250 14"]


@pytest.mark.parametrize("rotate", [0, 90, 180, 270])
@pytest.mark.parametrize("direction", ["1 0 0 1", "0 1 -1 0", "-1 0 0 -1", "0 -1 1 0"])
def test_text_is_upright_and_its_box_is_where_a_viewer_shows_it(rotate, direction):
    data = raw_pdf(
        f"BT /H 20 Tf {direction} 250 500 Tm (Sow early) Tj ET",
        page=f"/Rotate {rotate} /CropBox [40 90 500 800]",
    )
    (page,) = read_pages(data)
    assert texts(page) == ["Sow early"]
    first, second = words(page)
    assert 0 < first.box.right < second.box.left < page.width
    ink = np.asarray(pypdfium2.PdfDocument(data)[0].render(grayscale=True).to_pil()) < 128
    box = page.in_view(page.lines[0].box)
    rows, columns = pixels(box, ink.shape[0])[0], pixels(box, ink.shape[1])[1]
    assert ink[rows, columns].sum() > 0.97 * ink.sum()
    assert box.width * box.height < 0.01


def test_a_sideways_column_heading_is_kept():
    assert texts(read(SEEN + "BT /H 12 Tf 0 1 -1 0 300 500 Tm (Wait) Tj ET")) == ["Spray at dusk", "Wait"]


@pytest.mark.parametrize(
    ("font", "string", "meant"),
    [
        ("/BaseFont /Symbol", r"\267 5\155 \263 2", "• 5µ ≥ 2"),
        ("/BaseFont /ZapfDingbats", "l", "•"),
        ("/BaseFont /Times-Roman", r"\256eld", "field"),
        ("/BaseFont /RupeeSign /Encoding /WinAnsiEncoding /FirstChar 96 /Widths [500]", "`", "₹"),
    ],
)
def test_symbols_and_ligatures(font, string, meant):
    page = read(
        f"BT /S 14 Tf 60 700 Td ({string}) Tj ET", resources=f"/Font << /S << /Subtype /Type1 {font} >> >>"
    )
    assert texts(page) == [meant]


def test_a_form_is_placed_by_its_matrix_and_may_not_call_itself():
    form = stream(
        f"{place_text(0, 10, 'Inside')} /F Do".encode(),
        "/Subtype /Form /BBox [0 0 200 50] /Matrix [1 0 0 1 90 400]",
    )
    page = read("/F Do " + SEEN, resources="/XObject << /F 3 0 R >>", objects=(form,))
    assert [(line.text, line.box.left) for line in page.lines] == [("Inside", 90), ("Spray at dusk", 60)]


def test_actual_text_cannot_change_what_plain_glyphs_say():
    assert texts(read(f"/Span << /ActualText (900 ml) >> BDC {place_text(60, 700, '200 ml')} EMC")) == [
        "200 ml"
    ]
