import pytest
from hypothesis import given
from hypothesis import strategies as st

from index.language.folding import fold
from index.language.tokens import stem, terms, words

SYLLABLE = st.tuples(
    st.sampled_from(["", "स्", "प्", "र्", "क्\u200d"]),
    st.sampled_from("कखगचजटडणतदनपबमयरलवशसहळऱ"),
    st.sampled_from(["", *"ािीुूृेैोौॅॉ"]),
    st.sampled_from(["", "ं", "ँ", "ः"]),
).map("".join)
WORD = st.lists(SYLLABLE, min_size=1, max_size=5).map("".join)


@given(st.lists(WORD), st.sampled_from([" ", ", ", "। ", "\n", "/", " (", "॥"]))
def test_a_devanagari_word_stays_whole(written, gap):
    assert words(gap.join(written)) == [fold(word) for word in written]


@given(WORD)
def test_a_stem_is_the_start_of_its_word(written):
    (word,) = words(written)
    assert stem(word)
    assert word.startswith(stem(word))


@given(st.text() | st.text("कतर्ािं 1,.०aB-\u0301"))
def test_any_text_gives_terms_that_the_index_will_not_cut_again(text):
    assert " ".join(terms(text)).split() == terms(text)


@given(st.integers(0, 10**9))
def test_a_number_is_one_term_however_it_is_written(number):
    native = str(number).translate(str.maketrans("0123456789", "०१२३४५६७८९"))
    for written in (f"{number:,}", f"0{number}.00", native, f"{number}/-"):
        assert terms(written) == [str(number)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Rs.1,60,000", ["rs", "160000"]),
        ("17.80% SL", ["17.8", "sl"]),
        ("0.05 and 0.5", ["0.05", "and", "0.5"]),
        ("paras 1,2,3", ["paras", "1", "2", "3"]),
        ("2023,2024", ["2023", "2024"]),
        ("500ml/ha", ["500", "ml", "ha"]),
        ("Café", ["cafe"]),
    ],
)
def test_figures_keep_their_value(text, expected):
    assert words(text) == expected


@pytest.mark.parametrize(
    "forms",
    [
        "loan loans",
        "spray spraying sprayed",
        "शेतकरी शेतकऱ्यांना शेतकऱ्याला शेतकऱ्यांसाठी",
        "योजना योजनेचा योजनेसाठी योजनांमध्ये योजनेत",
        "पीक पिकाचे पिकांवर",
        "कर्ज कर्जाची कर्जासाठी",
        "फसल फसलों फसलें",
        "किसान किसानों",
    ],
)
def test_forms_of_one_word_share_a_term(forms):
    assert len(terms(forms)) == len(forms.split())
    assert len(set(terms(forms))) == 1


def test_different_words_keep_different_terms():
    different = "भात भाडे भाव कापूस कांदा ऊस गहू तूर मका मूग कर कर्ज खत खाते PAN tar"
    assert len(set(terms(different))) == len(different.split())


@pytest.mark.parametrize(
    ("question", "subject"),
    [("What is the rent?", "rent"), ("भाडे किती आहे?", "भाडे"), ("किराया कितना है?", "किराया")],
)
def test_grammar_words_give_no_terms(question, subject):
    assert terms(question) == terms(subject) != []
