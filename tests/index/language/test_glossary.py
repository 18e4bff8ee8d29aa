from collections import Counter

import pytest

from index.errors import InvalidRequestError
from index.language.abbreviations import abbreviations_in
from index.language.glossary import default_glossary, office_glossary
from index.language.products import identity, misspelt_product
from index.language.tokens import words
from index.language.word_lists import word_list


def senses(text: str) -> list[str]:
    return [mention.entries[0].english[0] for mention in default_glossary().find(text)]


def test_terms_are_found_inflected_joined_or_apart_and_longest_first() -> None:
    assert senses("white flies on green gram") == ["whitefly", "green gram"]
    assert senses("कपाशीवरील गुलाबी बोंड अळीसाठी") == ["cotton", "pink bollworm"]


def test_words_with_grammar_between_them_are_no_compound() -> None:
    assert senses("मूंग में फली छेदक") == ["green gram", "pod borer"]


def test_sugarcane_is_not_hindi_that() -> None:
    assert (senses("ऊस"), senses("उस")) == (["sugarcane"], [])


def test_a_term_keeps_all_its_senses() -> None:
    (mention,) = default_glossary().find("करपा")
    assert {"blight", "leaf spot"} <= {entry.english[0] for entry in mention.entries}


@pytest.mark.parametrize("kind", ["crops", "products", "schemes", "seasons"])
def test_no_english_name_belongs_to_two_things(kind: str) -> None:
    entries = [entry for entry in default_glossary().entries if entry.kind == kind]
    names = Counter(name for entry in entries for name in {"".join(words(form)) for form in entry.english})
    assert names.most_common(1)[0][1] == 1


def test_no_products_name_is_ever_taken_for_anothers() -> None:
    glossary = default_glossary()
    for entry in (entry for entry in glossary.entries if entry.kind == "products"):
        for form in entry.forms:
            assert identity(words(form), glossary) == entry.forms[0]
            assert misspelt_product("".join(words(form)), glossary) in (entry, None)


def test_crop_groups_use_the_glossarys_names() -> None:
    crops = {entry.forms[0] for entry in default_glossary().entries if entry.kind == "crops"}
    assert {name.replace("_", " ") for line in word_list("crop-groups") for name in line.split("=")} <= crops


@pytest.mark.parametrize(
    ("content", "cause"), [(b"word,meaning\n", "must begin"), ("english,marathi".encode("utf-16"), "UTF-8")]
)
def test_a_faulty_office_glossary_is_named(content: bytes, cause: str) -> None:
    with pytest.raises(InvalidRequestError, match=f"ours.csv.*{cause}"):
        office_glossary({"ours.csv": content})


def test_abbreviations_are_those_whose_initials_are_spelt_out() -> None:
    text = "All Self-Help Groups (SHGs) and the Bank of Seeds (BoS) report yearly (ANNEX)."
    assert dict(abbreviations_in(text)) == {"shg": ["self", "help", "groups"], "bos": ["bank", "of", "seeds"]}


@pytest.mark.parametrize(
    ("text", "crops"),
    [("आल्याला", []), ("बटाट्यावर", ["potato"]), ("पपईसाठी", ["papaya"])],
)
def test_a_crop_with_a_marathi_ending_is_found_and_never_taken_for_another(
    text: str, crops: list[str]
) -> None:
    mentions = default_glossary().find(text, "crops")
    assert [entry.english[0] for mention in mentions for entry in mention.entries] == crops


@pytest.mark.parametrize("word", ["वर्षांनी", "वर्षातून", "वर्षापासून"])
def test_a_marathi_word_without_its_ending_is_not_only_the_hindi_word_that_is_spelt_so(word: str) -> None:
    assert "year" in {entry.english[0] for entry in default_glossary().look_up(words(word))}
