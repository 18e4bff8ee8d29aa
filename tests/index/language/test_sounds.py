import pytest

from index.language.sounds import sound_key, spoken_key


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("anudaan", "अनुदान"),
        ("vihir", "विहीर"),
        ("karjmaafi", "कर्जमाफी"),
        ("shetkari", "शेतकरी"),
        ("phawarni", "फवारणी"),
    ],
)
def test_a_romanised_word_is_spoken_as_its_devanagari(typed: str, written: str) -> None:
    assert spoken_key(typed) == spoken_key(written)


def test_wheat_is_not_spoken_as_cluster_bean() -> None:
    assert spoken_key("gavhavar") == spoken_key("गव्हावर") != spoken_key("गवार")


@pytest.mark.parametrize(
    ("english", "written"),
    [
        ("mancozeb", "मॅंकोझेब"),
        ("quinalphos", "क्विनॉलफॉस"),
        ("hexaconazole", "हेक्झाकोनाझोल"),
        ("driver", "ड्रायव्हर"),
    ],
)
def test_a_borrowed_word_sounds_like_its_english(english: str, written: str) -> None:
    assert sound_key(english) == sound_key(written)
