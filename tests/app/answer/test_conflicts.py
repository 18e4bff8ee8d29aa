from datetime import date

import pytest

from app.answer.service import AnswerService
from app.services import Services
from tests.library import add_document, ask

QUESTION = "up to what amount are margin and security waived on a Harvest Card loan?"
COMMERCIAL = "All Scheduled Commercial Banks (excluding Regional Rural Banks)"


def add_both(
    services: Services, later_to: str, later_sum: str = "₹ 90,000", title: str = "Farm credit"
) -> None:
    add_document(
        services,
        "card.pdf",
        "Banks shall waive margin and security for loans up to ₹ 40,000.",
        title="Harvest Card",
        date=date(2016, 1, 4),
        addressees=COMMERCIAL,
    )
    later = f"Banks are advised to waive security and margin for farm loans up to {later_sum} per borrower."
    add_document(services, "later.pdf", later, title=title, date=date(2024, 2, 5), addressees=later_to)


def files(services: Services, as_of: date | None = None) -> list[str]:
    return [quote.file for quote in ask(AnswerService(services), QUESTION, as_of).quotes]


@pytest.mark.parametrize("addressees", ["All Commercial Banks and State Co-operative Banks", "All banks", ""])
def test_a_later_figure_leads_and_the_earlier_is_shown(services: Services, addressees: str) -> None:
    add_both(services, addressees)
    assert files(services) == ["later.pdf", "card.pdf"]
    assert files(services, date(2020, 1, 1)) == ["card.pdf"]


@pytest.mark.parametrize("addressees", ["All Primary (Urban) Co-operative Banks", "All Regional Rural Banks"])
def test_a_rule_for_other_banks_is_shown_but_displaces_nothing(services: Services, addressees: str) -> None:
    add_both(services, addressees)
    assert files(services) == ["card.pdf", "later.pdf"]


def test_the_same_figure_again_is_no_conflict(services: Services) -> None:
    add_both(services, COMMERCIAL, later_sum="Rs. 40,000")
    assert files(services) == ["card.pdf"]


def test_another_schemes_figure_is_no_conflict(services: Services) -> None:
    add_both(services, COMMERCIAL, title="Pradhan Mantri Mudra Yojana")
    assert files(services) == ["card.pdf"]


def test_a_later_order_that_ends_a_rule_leads(services: Services) -> None:
    rule = "Banks shall waive margin and security for loans up to ₹ 40,000, on a clerk's certificate."
    add_document(services, "card.pdf", rule, title="Harvest Card", date=date(2016, 1, 4))
    ending = "The concession on margin and security for loans up to ₹ 40,000 is discontinued."
    add_document(
        services, "later.pdf", ending, title="Harvest Card: further instructions", date=date(2024, 2, 5)
    )
    assert files(services) == ["later.pdf", "card.pdf"]
