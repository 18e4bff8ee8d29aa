import pytest
from hypothesis import given
from hypothesis import strategies as st

from index.language.languages import is_devanagari, language_of


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("What is the limit for a crop loan?", "en"),
        ("locker rent", "en"),
        ("Is a PAN card needed to open an account?", "en"),
        ("What does शेततळे mean in this resolution?", "en"),
        ("", "en"),
        ("२०२५/07", "en"),
        ("पीक कर्जाची मर्यादा किती आहे?", "mr"),
        ("शेततळे अनुदान", "mr"),
        ("KCC loan साठी काय लागते?", "mr"),
        ("pik karj kiti milte", "mr"),
        ("UP bank vyaj dar kiti", "mr"),
        ("WHAT IS THE RENT", "en"),
        ("Locker che bhade kay aahe?", "mr"),
        ("फसल ऋण की सीमा कितनी है?", "hi"),
        ("KCC loan के लिए क्या चाहिए?", "hi"),
        ("fasal loan kitna milta hai", "hi"),
        ("Locker ka kiraya kya hai?", "hi"),
    ],
)
def test_the_language_of_a_question(text, language):
    assert language_of(text) == language


@given(st.text() | st.text("कीआहे है the?"))
def test_case_and_figures_do_not_sway_it_and_devanagari_is_never_english(text):
    assert language_of(f"{text} 2025 २५") == language_of(text) == language_of(text.lower())
    assert not (is_devanagari(text) and language_of(text) == "en")
