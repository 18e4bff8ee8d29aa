import pytest

from index.language.figures import figure_asked, figures_in, holds_figure


@pytest.mark.parametrize(
    ("question", "figure"),
    [
        ("within how many days must it be filed", "period"),
        ("last date for claims", "date"),
        ("rate of interest", "share"),
        ("किती अनुदान मिळते", "money"),
        ("अनुदान कोणाला मिळते", None),
        ("कितने सदस्य चाहिए", "number"),
        ("helpline number for complaints", "phone"),
        ("who may apply", None),
    ],
)
def test_the_kind_of_figure_asked_for(question: str, figure: str | None) -> None:
    assert figure_asked(question) == figure


def test_a_paragraphs_number_or_a_year_is_not_a_figure() -> None:
    assert not holds_figure("4.2 The Act of 1968 applies.", "number")
    assert holds_figure("4.2 A group has 15 members.", "number")


def test_a_sum_is_no_phone_number() -> None:
    texts = ("Call 1800-000-0000.", "टोल फ्री क्रमांक १४४४७", "The helpline costs ₹ 25,00,00,000.")
    assert [holds_figure(text, "phone") for text in texts] == [True, True, False]


def test_figures_are_alike_in_either_script() -> None:
    english = figures_in("Rs. 40,000 at 7.0 per cent for 3 years")
    assert english == figures_in("३ वर्षे ७ टक्के दराने रु. ४००००") == {"40000 money", "7 share", "3 period"}
