from app.answer.desk import Desk
from app.office import Office
from tests.app.answer.test_doses import row
from tests.app.standing.shelves import RULES, circular, withdraw
from tests.app.standing.test_linking import CHANGE
from tests.app.standing.test_withdrawing import ban_list
from tests.library import ask, shelve

DOSES = (
    row("Zentrofos 25% EC", "Tomato", "Aphids", "101", "5"),
    row("Mavolidrin 10% SC", "Tomato", "Aphids", "102", "5"),
)


def test_an_amendment_stands_ahead_of_the_passage_in_both_lists(office: Office) -> None:
    circular(office, 2023, *RULES)
    circular(office, 2024, CHANGE)
    reply = ask(Desk(office), RULES[1])
    for shown in (reply.quotes, reply.passages):
        assert [quote.file for quote in shown[:2]] == ["2024.pdf", "2023.pdf"]


def test_a_ban_entry_stands_ahead_of_its_dose_and_other_products_come_first(office: Office) -> None:
    shelve(office, "doses.pdf", *DOSES)
    bans = ban_list(office, "Zentrofos")
    desk = Desk(office)
    assert [quote.file for quote in ask(desk, "zentrofos on tomato").quotes] == [bans.file, "doses.pdf"]
    listed = ask(desk, "aphids on tomato").quotes
    assert [(quote.file, "102" in quote.text) for quote in listed] == [
        ("doses.pdf", True),
        (bans.file, False),
        ("doses.pdf", False),
    ]


def test_whoever_asks_for_a_withdrawn_product_gets_the_reason_and_the_ban_list_still_answers(
    office: Office,
) -> None:
    shelve(office, "doses.pdf", *DOSES)
    bans = ban_list(office, "Zentrofos")
    withdraw(office, product="Zentrofos")
    desk = Desk(office)
    for question in ("zentrofos dose on tomato", "टोमॅटोवर झेंट्रोफॉस किती?"):
        reply = ask(desk, question)
        assert (reply.status, reply.quotes, reply.passages) == ("withdrawn", [], [])
        assert "Wrong" in reply.message
    assert ["102" in quote.text for quote in ask(desk, "aphids on tomato").quotes] == [True]
    assert ask(desk, "is zentrofos banned?").quotes[0].file == bans.file


def test_a_ban_entry_is_not_offered_to_someone_who_asked_what_to_use(office: Office) -> None:
    ban_list(office, "Zentrofos", "Its use is banned except for seed treatment of potato.")
    desk = Desk(office)
    assert ask(desk, "seed treatment of potato").passages == []
    assert ask(desk, "what is banned for seed treatment of potato").passages
