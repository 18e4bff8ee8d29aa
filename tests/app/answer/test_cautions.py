from app.answer.service import AnswerService
from app.services import Services
from tests.app.answer.test_doses import row
from tests.app.standing.circulars import RULES, circular, withdraw
from tests.app.standing.test_linking import CHANGE
from tests.app.standing.test_withdrawing import ban_list
from tests.library import add_document, ask

DOSES = (
    row("Zentrofos 25% EC", "Tomato", "Aphids", "101", "5"),
    row("Mavolidrin 10% SC", "Tomato", "Aphids", "102", "5"),
)


def test_an_amendment_stands_ahead_of_the_passage_in_both_lists(services: Services) -> None:
    circular(services, 2023, *RULES)
    circular(services, 2024, CHANGE)
    reply = ask(AnswerService(services), RULES[1])
    for shown in (reply.quotes, reply.passages):
        assert [quote.file for quote in shown[:2]] == ["2024.pdf", "2023.pdf"]


def test_a_ban_entry_stands_ahead_of_its_dose_and_other_products_come_first(services: Services) -> None:
    add_document(services, "doses.pdf", *DOSES)
    bans = ban_list(services, "Zentrofos")
    answer_service = AnswerService(services)
    assert [quote.file for quote in ask(answer_service, "zentrofos on tomato").quotes] == [
        bans.file,
        "doses.pdf",
    ]
    listed = ask(answer_service, "aphids on tomato").quotes
    assert [(quote.file, "102" in quote.text) for quote in listed] == [
        ("doses.pdf", True),
        (bans.file, False),
        ("doses.pdf", False),
    ]


def test_whoever_asks_for_a_withdrawn_product_gets_the_reason_and_the_ban_list_still_answers(
    services: Services,
) -> None:
    add_document(services, "doses.pdf", *DOSES)
    bans = ban_list(services, "Zentrofos")
    withdraw(services, product="Zentrofos")
    answer_service = AnswerService(services)
    for question in ("zentrofos dose on tomato", "टोमॅटोवर झेंट्रोफॉस किती?"):
        reply = ask(answer_service, question)
        assert (reply.status, reply.quotes, reply.passages) == ("withdrawn", [], [])
        assert "Wrong" in reply.message
    assert ["102" in quote.text for quote in ask(answer_service, "aphids on tomato").quotes] == [True]
    assert ask(answer_service, "is zentrofos banned?").quotes[0].file == bans.file


def test_a_ban_entry_is_not_offered_to_someone_who_asked_what_to_use(services: Services) -> None:
    ban_list(services, "Zentrofos", "Its use is banned except for seed treatment of potato.")
    answer_service = AnswerService(services)
    assert ask(answer_service, "seed treatment of potato").passages == []
    assert ask(answer_service, "what is banned for seed treatment of potato").passages
