import pytest

from app.answer.finder import Finder
from app.answer.prose.coverage import terms_of
from tests.library import add_document

SPRAY = "माहू के लिए फास्फोमिडान का घोल छिड़कें।"


@pytest.fixture(scope="module")
def finder(module_services) -> Finder:
    add_document(module_services, "hall.pdf", "The rent of the seminar hall is ₹ 900.", SPRAY)
    return Finder(module_services)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("don", "two"),
        ("tarkhela", "date"),
        ("zadala", "plant"),
        ("kadhayla", "remove"),
        ("panyachya", "water"),
    ],
)
def test_of_the_words_that_sound_alike_the_one_that_is_spelt_so_is_taken(finder, typed, meant):
    assert [concept.english for concept in finder.understand(f"{typed} kay aahe", "mr").concepts] == [meant]


def test_a_word_that_the_library_has_in_english_is_not_bent_into_another(finder):
    assert "seminar" in finder.understand("seminar hall che bhade kiti", "mr").words


def test_a_product_is_found_as_the_library_spells_it(finder):
    (product,) = finder.understand("phosphamidon").concepts
    assert terms_of(SPRAY).match(product) > 1 / 2


def test_marathis_did_is_not_hindis_bananas(finder):
    assert finder.understand("गहू पेरून पाणी बंद केले तर काय होते?").crops == {"wheat"}
    assert finder.understand("केले में कितना पानी देना है?").crops == {"banana"}


def test_a_name_that_was_taken_for_hindi_still_finds_its_english_spelling(services):
    branch = "The Shakti branch has 40 lockers."
    add_document(services, "lockers.pdf", branch, "जल शक्ति अभियान में तालाब बनते हैं।")
    name, *_ = Finder(services).understand("shakti me kitne locker hain").concepts
    assert name.said == ("शक्ति",)
    assert terms_of(branch).match(name) == 1


def test_a_possessive_is_no_word_to_look_for(finder):
    assert [concept.label for concept in finder.understand("the hall’s rent").concepts] == ["hall", "rent"]
