from datetime import date

import pytest

from app.answer.log import AskedQuestion
from app.answer.service import AnswerService
from app.library.correcting import correct_document
from app.services import Services
from index.catalogue.in_force import Scope
from index.reading import Cell, Passage
from tests.library import add_document, ask

HEADINGS = ("Crop", "Common name of the pest", "Formulation (ml/ha)", "Waiting period (days)")


def row(product: str, *texts: str) -> Passage:
    cells = tuple(map(Cell, HEADINGS, texts))
    text = " | ".join(f"{cell.heading}: {cell.text}" for cell in cells)
    return Passage("row", text, product, 1, 1, group_heading=product, cells=cells)


@pytest.fixture(scope="module")
def answer_service(module_services: Services) -> AnswerService:
    # The doses are invented. Each is used once, so a dose names its row.
    add_document(
        module_services,
        "uses.pdf",
        row("Zentrofos 25% EC", "Cotton", "Aphids, Jassids", "101", "21"),
        row("Zentrofos 25% EC", "Cotton", "Pink bollworm", "102", "21"),
        row("Zentrofos 25% EC", "Green gram", "Pod borer", "103", "9"),
        row("Zentrofos 50% SC", "Cotton", "Pink bollworm", "104", "25"),
        row("Zentrofos 10% + Mavolidrin 2% EC", "Cotton", "Pink bollworm", "105", "30"),
        row("Mavolidrin 10% SC", "Citrus", "Leaf miner", "106", "5"),
        row("Mavolidrin 10% SC", "Mango", "Hopper", "107", "5"),
        row("Mavolidrin 10% SC", "Yacon", "Tingid bug", "108", "5"),
        row("Mavolidrin 10% SC", "Cluster bean", "Aphids", "109", "5"),
        row("Cartap Hydrochloride 50 % SP", "Rice (Paddy)", "Stem borer", "110", "21"),
        row("Paraquat dichloride 24% SL", "Rice", "Grasses", "111", "-"),
        row("Cypermethrin 10 % EC", "Okra", "Fruit borer", "112", "3"),
        row("Imidacloprid 17.80 % SL", "Cotton", "Whitefly", "113", "40"),
        row("Mavolidrin 10% SC", "Safflover", "Aphids", "115", "5"),
        row("Imidacloprid 17.80 % SL", "Cotton", "Thrips", "116", "40"),
        row("Paraquat dichloride 24% SL", "Potato", "Weeds", "117", "-"),
        row("Zentrofos 25% EC", "Potato", "Milky weed bug", "118", "7"),
        row("Mavolidrin 30% FS", "Maize", "Stem borer", "119", "-"),
        row("Zentrofos 25% EC", "Maize", "Stem borer", "120", "7"),
        title="Uses of insecticides",
        date=date(2024, 3, 1),
    )
    advice = Passage("prose", "Spray Imidacloprid 17.8% SL @ 114 ml/ha in the evening.", "Whitefly", 1, 1)
    add_document(module_services, "advisory.pdf", advice, title="Advisory for cotton")
    return AnswerService(module_services)


def doses(answer_service: AnswerService, question: str) -> list[int]:
    return [
        dose
        for quote in ask(answer_service, question).quotes
        for dose in range(101, 121)
        if str(dose) in quote.text
    ]


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("zentrofos 25 EC dose for pink bollworm in cotton", [102]),
        ("Zentrofos 50% on cotton, how many days before picking?", [104]),
        ("zentrofos SC for cotton", [104]),
        ("zentrofos for pink bollworm on cotton", [102, 104]),
        ("zentrofos + mavolidrin on cotton", [105]),
        ("कपाशीवरील माव्यासाठी झेंट्रोफॉस २५ ईसी किती वापरावे?", [101]),
        ("kapsavar mava aahe zentrofos kiti takave", [101]),
        ("मूंग में फली छेदक के लिए ज़ेंट्रोफॉस कितना डालें?", [103]),
        ("zentrofos 25 ec for cotton aphids in a 15 litre pump", [101]),
        ("mavolidrin for leaf miner in lemon", [106]),
        ("mavolidrin for mango hopper", [107]),
        ("mavolidrin dose for tingid bug on yacon", [108]),
        ("भातावर कारटॅप हायड्रोक्लोराईड किती?", [110]),
        ("cypermetrin on bhindi", [112]),
        ("mavolidrin on safflower", [115]),
        ("weed control in potato", [117]),
        ("stem borer on maize", [120, 119]),
        ("mavolidrin on saflower", [115]),
        ("कापसावर पांढरी माशी आहे, इमिडाक्लोप्रिड किती टाकू?", [113, 114]),
        ("batatyat paraquat kiti marayche", [117]),
    ],
)
def test_a_dose_question_gets_its_own_row(
    answer_service: AnswerService, question: str, expected: list[int]
) -> None:
    assert doses(answer_service, question) == expected


@pytest.mark.parametrize(
    "question",
    [
        "zentrofos dose on pomegranate",
        "zentrofos 35 EC on cotton",
        "zentrofos 25 WP on cotton",
        "zentrofos for whitefly on cotton",
        "zentrofos on gram",
        "zentrofos for woolly aphid on cotton",
        "zentrofos for pyrilla on cotton",
        "zentrofos dose on quinzo",
        "mavolidrin on cotton",
        "Blitzor dose for pink bollworm on cotton",
        "कापसावरील माव्यासाठी ब्लिट्झर किती?",
        "alphacypermethrin on okra",
        "zeta cypermethrin for fruit borer on okra",
        "thiocyclam hydrochloride on paddy",
        "gavhavar mava aahe mavolidrin kiti",
        "mealybug on cotton",
        "weed control in potato and maize",
    ],
)
def test_a_near_miss_gets_no_row(answer_service: AnswerService, question: str) -> None:
    reply = ask(answer_service, question)
    assert (reply.status, reply.quotes) == ("not_found", [])


def test_a_crop_and_a_pest_get_every_row_with_mixtures_last(answer_service: AnswerService) -> None:
    assert doses(answer_service, "attack of pink bollworm on cotton") == [102, 104, 105]
    assert doses(answer_service, "कापसावर अळी आहे, काय फवारू?") == [102, 104, 105]


@pytest.mark.parametrize("question", ["pink bollworm control", "मावा आला आहे, उपाय सांगा", "zentrofos dose"])
def test_with_no_crop_the_asker_is_asked_for_it(answer_service: AnswerService, question: str) -> None:
    assert ask(answer_service, question).status == "clarify"


def test_sources_that_disagree_are_both_shown_with_their_dates(answer_service: AnswerService) -> None:
    question = "imidacloprid 17.8 for whitefly on cotton"
    assert doses(answer_service, question) == [113, 114]
    table, advice = ask(answer_service, question).quotes
    assert ("2024-03-01" in table.citation, "undated" in advice.citation) == (True, True)


def test_search_never_answers_with_a_dose_row(answer_service: AnswerService) -> None:
    assert not ask(answer_service, "what colour is the pink bollworm moth on cotton").quotes


def test_staff_get_a_use_that_is_only_in_prose_and_farmers_are_not_told_that_there_is_none(services) -> None:
    advice = "Against aphids on mustard, spray zentrofos at the rate of 600 ml in 500 litres of water."
    add_document(services, "guide.pdf", advice, title="Mustard")
    add_document(services, "doses.pdf", row("Zentrofos 25% EC", "Tomato", "Aphids", "101", "5"))
    answer_service, question = AnswerService(services), "zentrofos dose for aphids on mustard"
    staff = ask(answer_service, question)
    assert [quote.text for quote in staff.quotes or staff.likely] == [advice]
    farmer = answer_service.ask(AskedQuestion(question, "phone", Scope(for_farmers=True))).reply
    assert (farmer.quotes, farmer.likely, "no row" in farmer.message) == ([], [], False)
    for other in ("zentrofos dose for aphids on wheat", "mavolidrin dose for aphids on mustard"):
        assert ask(answer_service, other).quotes == []


def test_a_word_that_only_asks_for_a_remedy_need_not_be_in_the_prose(services: Services) -> None:
    advice = "Gummosis: scrape the wound, and smear Bordeaux paste on the trunk."
    add_document(services, "guide.pdf", "Plant in June, six metres apart.", advice, title="Citrus")
    answer_service = AnswerService(services)
    assert ask(answer_service, "gummosis treatment in citrus").quotes[0].text == advice
    assert ask(answer_service, "canker treatment in citrus").quotes == []


def test_advice_under_its_own_label_is_not_for_the_pest_of_an_earlier_heading(services: Services) -> None:
    advice = Passage("prose", "3. Rust: Spray Mancozeb 75 WP @ 2 g in a litre.", "Wheat › 2. Aphids", 1, 1)
    add_document(services, "guide.pdf", advice, title="Wheat")
    answer_service = AnswerService(services)
    assert ask(answer_service, "spray for aphids on wheat").status == "not_found"
    assert ask(answer_service, "spray for rust on wheat").quotes[0].text == advice.text


def test_a_remembered_dose_follows_a_change_to_its_document(services: Services) -> None:
    add_document(services, "uses.pdf", row("Zentrofos 25% EC", "Cotton", "Aphids", "101", "21"), title="Uses")
    answer_service, question = AnswerService(services), "zentrofos for aphids on cotton"
    assert ask(answer_service, question).quotes[0].title == "Uses"
    correct_document(services, 1, {"title": "Approved uses"}, "", "admin")
    assert ask(answer_service, question).quotes[0].title == "Approved uses"
