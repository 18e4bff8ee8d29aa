"""A quote is a whole answer: a list with its lead-in, a small table, a rule with its exception."""

import pytest

from app.answer.outcome import Quote
from app.answer.prose.quoting import MAX_ANSWER, whole_answer
from app.answer.service import AnswerService
from app.standing import withdrawing
from app.standing.targets import Target
from index.catalogue.in_force import Scope
from index.reading import Cell, Passage
from tests.app.answer.test_doses import row as dose
from tests.library import add_document


def whole(services, asked: int, *passages: str | Passage) -> list[tuple[int, str]]:
    return quoted(services, add_document(services, "rules.pdf", *passages), asked)


def quoted(services, document, asked: int) -> list[tuple[int, str]]:
    """The position and role of each quote that the passage at `asked` is given with."""
    answer_service = AnswerService(services)
    scoped_search = answer_service.finder.scoped_search(answer_service.in_force_now(Scope()))
    (source,) = scoped_search.fetch([document.passages[asked]])
    quotes = whole_answer(Quote.whole(source), scoped_search)
    assert all(quote.text == quote.source.passage.text for quote in quotes)
    return [(document.passages.index(quote.source.id), quote.role) for quote in quotes]


def row(size: str, rent: str, context: str = "Lockers") -> Passage:
    return Passage(
        "row", f"Size: {size} | Rent: {rent}", context, 1, 1, cells=(Cell("Size", size), Cell("Rent", rent))
    )


LIST = (
    "1. Branches keep a register.",
    "2. These are eligible:",
    "(a) owners of land.\n(b) tenants.",
    "(c) those whose loans were frauds by others.",
    "3. Notices are displayed in the hall.",
)


@pytest.mark.parametrize("asked", [1, 2, 3])
def test_any_part_of_a_list_gives_it_whole_with_its_lead_in(services, asked):
    assert whole(services, asked, *LIST) == [(1, "answer"), (2, "continues"), (3, "continues")]


@pytest.mark.parametrize("asked", [1, 2])
def test_a_list_whose_bullets_were_pictures_is_given_whole(services, asked):
    passages = (
        "The scheme began in 2019.",
        "Bring these:\nA ration card",
        "A photograph",
        "2. Fees are nil.",
    )
    assert whole(services, asked, *passages) == [(1, "answer"), (2, "continues")]


@pytest.mark.parametrize("asked", [0, 4])
def test_a_numbered_paragraph_stands_alone(services, asked):
    assert whole(services, asked, *LIST) == [(asked, "answer")]


@pytest.mark.parametrize("asked", [0, 1])
@pytest.mark.parametrize(
    "pair",
    [
        ("Who may apply?", "Any tenant may."),
        ("Its use is banned.", "However, in very special circumstances it may be used."),
        ("२. शेततळ्यासाठी अनुदान मिळेल.", "मात्र थकबाकीदार पात्र नाहीत."),
        ("Maximum: in India Rs 10 lakh;", "Abroad: Rs 20 lakh."),
    ],
)
def test_a_rule_and_its_exception_or_alternative_are_never_parted(services, pair, asked):
    assert whole(services, asked, *pair) == [(0, "answer"), (1, "continues")]


def test_a_small_table_follows_the_asked_row(services):
    rows = (row("Small", "850"), row("Medium", "1,400"), row("Large", "2,300"), row("Any", "9", "Godowns"))
    assert whole(services, 1, *rows) == [(1, "answer"), (0, "continues"), (2, "continues")]


def test_a_long_table_gives_only_the_asked_row(services):
    assert whole(services, 5, *(row(f"Size {n}", f"{n}00") for n in range(14))) == [(5, "answer")]


def test_no_dose_row_comes_with_a_lead_in(services):
    passages = ("The approved uses are:", dose("Zentrofos 25% EC", "Tomato", "Aphids", "101", "5"))
    assert whole(services, 0, *passages) == [(0, "answer")]


def test_a_long_list_keeps_to_the_limit_and_holds_the_asked_item(services):
    items = [f"({letter}) {'word ' * 150}." for letter in "abcdefgh"]
    positions = [position for position, _ in whole(services, 5, "These qualify:", *items)]
    assert positions == [4, 5, 6]
    assert sum(len(items[position - 1]) for position in positions) <= MAX_ANSWER


def test_a_withdrawn_item_is_not_quoted_and_ends_the_run(services):
    document = add_document(services, "rules.pdf", *LIST)
    withdrawing.withdraw(services, Target(document.id, passage_id=document.passages[2]), "Wrong", "registrar")
    assert quoted(services, document, 1) == [(1, "answer")]
