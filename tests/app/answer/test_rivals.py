from datetime import date

import pytest

from app.answer.desk import Desk
from app.office import Office
from tests.library import ask, shelve

QUESTION = "up to what amount are margin and security waived on a Harvest Card loan?"
COMMERCIAL = "All Scheduled Commercial Banks (excluding Regional Rural Banks)"


def shelve_both(
    office: Office, later_to: str, later_sum: str = "₹ 90,000", title: str = "Farm credit"
) -> None:
    shelve(
        office,
        "card.pdf",
        "Banks shall waive margin and security for loans up to ₹ 40,000.",
        title="Harvest Card",
        date=date(2016, 1, 4),
        addressees=COMMERCIAL,
    )
    later = f"Banks are advised to waive security and margin for farm loans up to {later_sum} per borrower."
    shelve(office, "later.pdf", later, title=title, date=date(2024, 2, 5), addressees=later_to)


def files(office: Office, as_of: date | None = None) -> list[str]:
    return [quote.file for quote in ask(Desk(office), QUESTION, as_of).quotes]


@pytest.mark.parametrize("addressees", ["All Commercial Banks and State Co-operative Banks", "All banks", ""])
def test_a_later_figure_leads_and_the_earlier_is_shown(office: Office, addressees: str) -> None:
    shelve_both(office, addressees)
    assert files(office) == ["later.pdf", "card.pdf"]
    assert files(office, date(2020, 1, 1)) == ["card.pdf"]


@pytest.mark.parametrize("addressees", ["All Primary (Urban) Co-operative Banks", "All Regional Rural Banks"])
def test_a_rule_for_other_banks_is_shown_but_displaces_nothing(office: Office, addressees: str) -> None:
    shelve_both(office, addressees)
    assert files(office) == ["card.pdf", "later.pdf"]


def test_the_same_figure_again_is_no_rival(office: Office) -> None:
    shelve_both(office, COMMERCIAL, later_sum="Rs. 40,000")
    assert files(office) == ["card.pdf"]


def test_another_schemes_figure_is_no_rival(office: Office) -> None:
    shelve_both(office, COMMERCIAL, title="Pradhan Mantri Mudra Yojana")
    assert files(office) == ["card.pdf"]


def test_a_later_order_that_ends_a_rule_leads(office: Office) -> None:
    rule = "Banks shall waive margin and security for loans up to ₹ 40,000, on a clerk's certificate."
    shelve(office, "card.pdf", rule, title="Harvest Card", date=date(2016, 1, 4))
    ending = "The concession on margin and security for loans up to ₹ 40,000 is discontinued."
    shelve(office, "later.pdf", ending, title="Harvest Card: further instructions", date=date(2024, 2, 5))
    assert files(office) == ["later.pdf", "card.pdf"]
