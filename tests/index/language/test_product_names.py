import pytest

from index.language.product_names import NameIndex, ProductUse
from index.language.products import formulations_in


@pytest.mark.parametrize(
    ("product", "text", "named"),
    [
        ("monocrotophos", "Spray MONOCROTOFOS 36% SL.", True),
        ("monocrotophos", "मोनोक्रोटोफॉसची फवारणी करावी.", True),
        ("मोनोक्रोटोफॉस", "Spray mono crotophos.", True),
        ("Zentrofos", "झेंट्रोफॉस २५ ईसी फवारावे.", True),
        ("Zentrofos", "झेंट्रोफॉसची मात्रा किती?", True),
        ("झेंट्रोफॉस", "Mavolidrin 5% + Zentrophos10% EC", True),
        ("Carbofuron", "Carbofuran 3% CG", True),
        ("Zentrofos", "Spray Mavolidrin.", False),
        ("menazon", "Sow before the monsoon.", False),
        ("endrin", "for the year ending in March", False),
        ("ethyl parathion", "Methyl Parathion 50% EC", False),
        ("ethyl mercury chloride", "Methoxy ethyl mercury chloride 3% FS", False),
        ("fenthion", "Bifenthrin 10% EC", False),
    ],
)
def test_names(product, text, named):
    assert ProductUse(product).is_named_in(text) == named
    assert not named or NameIndex([(7, text)]).candidates(product) == {7}


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("Zentrofos 25.00 % EC", True),
        ("Zentrofos on cotton", True),
        ("Zentrofos 2 ml a litre", True),
        ("Zentrofos 50% EC", False),
        ("Zentrofos 25% SC", False),
    ],
)
def test_one_formulation(text, named):
    assert ProductUse("Zentrofos", formulations_in("25% EC")).is_named_in(text) == named


def test_crops():
    use = ProductUse("Zentrofos", crops=("vegetables",))
    assert [use.covers_crops_of(text) for text in ("टोमॅटो", "fruit borer of cotton", "aphids")] == [
        True,
        False,
        None,
    ]
