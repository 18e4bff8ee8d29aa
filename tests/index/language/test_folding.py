import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from index.language.folding import ascii_digits, fold

DEVANAGARI = st.text(st.characters(min_codepoint=0x900, max_codepoint=0x97F))
TYPED = st.text("कगतदधनपमयरऱङञणडड़ािीुूेोंँ़्ॅॉईऊऑ०५ -–.AzÉ\u200d")


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("KCC Loan", "kcc loan"),
        ("२०२४–२५", "2024-25"),
        ("beneﬁt", "benefit"),
        ("farmer’s “loan”", 'farmer\'s "loan"'),
        ("कृषी", "कृषि"),
        ("बँक", "बंक"),
        ("क़र्ज़", "कर्ज"),
        ("सम्बन्ध", "संबंध"),
        ("पध्दत", "पद्धत"),
        ("व्दितीय", "द्वितीय"),
        ("शेतक-यांना", "शेतकऱ्यांना"),
        ("शेतकर्\u200dयांना", "शेतकऱ्यांना"),
    ],
)
def test_spellings_of_one_word_fold_alike(one, other):
    assert fold(one) == fold(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [("कर", "कार"), ("मका", "मक"), ("फळ", "फल"), ("अन्न", "अंन"), ("2.5", "25"), ("पीक-योजना", "पीकर्योजना")],
)
def test_different_words_stay_apart(one, other):
    assert fold(one) != fold(other)


@given(TYPED | DEVANAGARI)
def test_folding_twice_changes_nothing(text):
    assert fold(fold(text)) == fold(text)


@given(TYPED | DEVANAGARI)
def test_composed_and_decomposed_text_fold_alike(text):
    assert fold(unicodedata.normalize("NFC", text)) == fold(unicodedata.normalize("NFD", text))


@given(TYPED, st.integers(0, 20), st.sampled_from("\u200b\u200c\u200d\u00ad\ufeff"))
def test_an_invisible_character_changes_nothing(text, position, invisible):
    assert fold(text[:position] + invisible + text[position:]) == fold(text)


@given(TYPED | st.text())
def test_changing_digits_keeps_every_position_and_value(text):
    for before, after in zip(text, ascii_digits(text), strict=True):
        assert after == (str(int(before)) if "०" <= before <= "९" else before)
