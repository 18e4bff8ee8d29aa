import unicodedata

import pypdfium2
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from eval.font_tables import font_tables
from ingest.devanagari.closure import letters_of
from ingest.devanagari.font_tables import load_tables
from ingest.devanagari.order import in_logical_order
from ingest.devanagari.program import Substitution
from ingest.devanagari.script import DRAWN_I, REPH, is_impossible
from ingest.pdf.pages import read_pages
from tests.pdfs import DEVANAGARI, SERIF_DEVANAGARI, word_pdf

LINES = [
    "शेतकऱ्यांना विना तारण कर्ज रुपये १,६०,००० इतके मिळेल.",
    "वस्त्रोद्योग धोरण २०२५-२६ अंतर्गत आर्थिक वर्षांतील निधी वितरित होईल.",
    "राष्ट्रीय उद्दिष्ट द्वितीय श्रेणी ऑनलाईन अर्ज ट्रॅक्टर निर्मिती सिंचन बँक",
    unicodedata.normalize("NFC", "ज़िला अधिकारी फ़सल की स्थिति ३४ दिनों में भेजें।"),
]


def read(data, tables=None):
    (page,) = read_pages(data, tables)
    return page.method, [line.text for line in page.lines]


@pytest.mark.parametrize(
    ("font", "without"),
    [
        (DEVANAGARI, ()),
        (DEVANAGARI, ("cmap",)),
        (DEVANAGARI, ("cmap", "GSUB")),
        pytest.param(SERIF_DEVANAGARI, (), marks=pytest.mark.slow),
    ],
    ids=["whole", "no cmap", "stripped", "not in the tables"],
)
def test_glyphs_give_the_text_that_the_map_garbles(font, without):
    data = word_pdf(LINES, font, without, remap=lambda text: text.replace("६", "०"))
    mapped = pypdfium2.PdfDocument(data)[0].get_textpage().get_text_range()
    assert "वितरित" not in mapped
    assert "६" not in mapped
    assert read(data) == ("glyphs", LINES)


def test_derived_tables_read_a_stripped_font(tmp_path):
    (tmp_path / "intact.pdf").write_bytes(word_pdf(["क"], SERIF_DEVANAGARI))
    command = [str(tmp_path), "--output", str(tmp_path / "tables.json")]
    assert "None of these" in CliRunner().invoke(font_tables, [*command, "--without", "intact.pdf"]).output
    assert CliRunner().invoke(font_tables, command).exit_code == 0
    stripped = word_pdf(LINES[:1], SERIF_DEVANAGARI, ("cmap", "GSUB"))
    assert read(stripped, load_tables(tmp_path / "tables.json")) == ("glyphs", LINES[:1])


def test_letters_missing_from_a_pruned_cmap_are_inferred():
    half = [Substitution((consonant, 90), (200 + consonant,), frozenset({"half"})) for consonant in (10, 13)]
    letters = letters_of({10: "क", 13: "घ", 20: "च"}, half)
    assert letters == {10: "क", 11: "ख", 12: "ग", 13: "घ", 20: "च", 90: "्"}


@pytest.mark.parametrize(
    ("drawn", "typed"),
    [
        (f"{DRAWN_I}स्थ{DRAWN_I}त", "स्थिति"),
        (f"आ{DRAWN_I}{REPH}थक", "आर्थिक"),
        (f"वषां{REPH}त", "वर्षांत"),
        (f"होइ{REPH}ल", "होईल"),
        ("अाैषध", "औषध"),
        ("कंाही", "कांही"),
        ("दुसर्\u200dया", "दुसऱ्या"),
        ("२०२4-25", "२०२४-२५"),
        ("स्थिति", "स्थिति"),
    ],
)
def test_typed_order(drawn, typed):
    assert in_logical_order(drawn) == typed


@pytest.mark.parametrize(
    ("word", "impossible"), [("िवत्त", True), ("काे", True), ("११-अे", False), ("वित्त", False)]
)
def test_impossible_spellings(word, impossible):
    assert is_impossible(word) == impossible


SYLLABLE = st.tuples(
    st.sampled_from(["", "", "र्", "स्", "न्"]),
    st.sampled_from([*"कगचजटडतदनपबमयलवशषसह", "प्र", "त्र", "क्ष", "ट्र"]),
    st.sampled_from(["", *"ािीुूेैोौ"]),
    st.sampled_from(["", "ं"]),
).map("".join)
WORD = st.lists(SYLLABLE, min_size=1, max_size=3).map("".join)


@settings(derandomize=True, max_examples=12, deadline=None)
@given(st.lists(st.lists(WORD, min_size=4, max_size=4).map(" ".join), min_size=10, max_size=10))
def test_any_shaped_word_reads_back(lines):
    assert read(word_pdf(lines)) == ("glyphs", lines)
