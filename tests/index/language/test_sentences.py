import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from index.language.sentences import sentence_spans


@pytest.mark.parametrize(
    "sentences",
    [
        ["2. The limit is Rs. 1.6 lakh.", "It was fixed on 03.04.2019.", "See para 4.", "Is that clear?"],
        ["Shri T. M. Rao wrote vide No. 12 dt. 3 May, i.e. before the rains.", "Nobody replied."],
        ["Buy seed, tools etc. from the store.", "Keep bills, labels etc.", "Claims follow."],
        ['He wrote "stop."', "The form is in Annex A.", "Fill it in."],
        ["4.1. Do this: 1. Soak the seed.", "ii. Dry it."],
        ["२. मा. मंत्री डॉ. एस. के. पवार यांनी दि. ५.६.२०२४ रोजी रु. ५०० मंजूर केले.", "संदर्भ क्र. १. पहावा."],
        ["निधी मंजूर आहे.", "तो ता. हवेली, जि. पुणे येथे द्यावा."],
        ["राशि रु. 500 है।", "इसे कल भेजा गया था.", "आवेदन करें |", "धन्यवाद"],
    ],
)
def test_sentences_end_only_where_a_reader_would_stop(sentences):
    text = " ".join(sentences)
    assert [text[start:end] for start, end in sentence_spans(text)] == sentences


def test_a_marathi_verb_ends_a_sentence_without_the_space():
    assert len(sentence_spans("निधी मंजूर आहे.तो डॉ.पवार यांना द्यावा.")) == 2


def test_a_line_break_ends_a_sentence():
    assert sentence_spans("as below:\n(a) seed") == [(0, 9), (10, 18)]


@settings(derandomize=True)
@given(st.text("aB1.।? \n)आहे"))
def test_spans_hold_every_letter_once(text):
    assert "".join("".join(text[a:b] for a, b in sentence_spans(text)).split()) == "".join(text.split())
