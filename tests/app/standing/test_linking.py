from datetime import UTC, date, datetime
from itertools import permutations

import pytest

from app.standing.deciding import correct_facts, decide_link, make_link
from app.standing.settling import resettle
from index.catalogue.collections import add_to_collection
from index.errors import SandarbhError
from tests.app.standing.shelves import (
    RULES,
    answering,
    circular,
    do,
    links,
    read_again,
    reinstate,
    shelf,
    states,
    supersedes,
    withdraw,
)
from tests.library import shelve
from tests.postgres import on_both_databases

pytestmark = on_both_databases

MASTER = {"title": "Master Circular on crop loans", "addressees": "All Branch Managers"}


@pytest.mark.parametrize("years", list(permutations((2022, 2023, 2024))))
def test_editions_form_one_chain_in_any_order(office, years):
    for year in years:
        circular(office, year, *RULES, **MASTER)
    assert links(office) == [
        ("2023.pdf", "replaces", "2022.pdf", "found"),
        ("2024.pdf", "replaces", "2023.pdf", "found"),
    ]


@pytest.mark.parametrize("later_first", [False, True])
def test_a_marathi_supersession_in_either_order(office, later_first):
    number = "तळे-2021/प्र.क्र.11/4-अे"
    steps = [
        lambda: shelve(office, "old.pdf", "अनुदान रु. ५०,००० राहील.", numbers=(number,), date=date(2021, 1, 5)),
        lambda: shelve(office, "same-number.pdf", "समिती नेमली आहे.", numbers=(number,), date=date(2021, 6, 5)),
        lambda: shelve(
            office,
            "new.pdf",
            "वाचा :- शासन निर्णय क्र. तळे-२०२१/प्र.क्र.११/४ ए, दि. ०५.०१.२०२१\nशासन निर्णय :",
            "संदर्भाधीन शासन निर्णय अधिक्रमित करण्यात येत आहे.",
            date=date(2025, 1, 1),
        ),
    ]
    for step in reversed(steps) if later_first else steps:
        step()
    assert links(office) == [("new.pdf", "replaces", "old.pdf", "found")]


@pytest.mark.parametrize(
    ("texts", "facts"),
    [
        (RULES, MASTER | {"addressees": "All Urban Co-operative Societies"}),
        (("A sum of ₹ 5 lakh is hereby released to each district.",), MASTER),
        (RULES, MASTER | {"numbers": ("XYZ/LN/2024/09",)}),
        (("Lockers are let by the year.",), MASTER),
        (RULES, MASTER | {"collection": "other"}),
        ((supersedes(2023),), {"collection": "other"}),
    ],
)
def test_what_replaces_nothing(office, texts, facts):
    circular(office, 2023, *RULES, **MASTER)
    circular(office, 2024, *texts, **facts)
    assert states(office) == ["in_force", "in_force"]


def test_recurring_orders_only_share_a_title(office):
    for year in (2023, 2024):
        circular(office, year, *RULES, title="शेततळे योजनेसाठी निधी वितरीत करणेबाबत")
    assert links(office) == []


def test_a_number_that_two_orders_bear_is_only_proposed(office):
    circular(office, 2023, RULES[0])
    circular(office, 2023, RULES[1], file="twin.pdf")
    circular(office, 2024, supersedes(2023))
    assert [state for *_, state in links(office)] == ["proposed", "proposed"]


def test_decisions_survive_reading_again(office):
    old = circular(office, 2023, *RULES)
    new = circular(office, 2024, "The rebate allowed in circular KCB/AGR/2023/01 is withdrawn.")
    assert states(office) == ["in_force", "in_force"]
    for confirmed, state in ((True, "replaced"), (False, "in_force")):
        assert "rebate" in do(office, decide_link, 1, confirmed, "").evidence
        read_again(office, new)
        read_again(office, old)
        assert states(office) == [state, "in_force"]


def test_no_circle_and_no_link_across_collections(office):
    old, new = circular(office, 2023, *RULES), circular(office, 2024, supersedes(2023))
    apart = circular(office, 2025, "Lockers are let by the year.", collection="other")
    for later, earlier, cause in ((old, new, "cannot replace"), (apart, new, "no collection together")):
        with pytest.raises(SandarbhError, match=cause):
            do(office, make_link, later.id, "replaces", earlier.id, "")


def test_links_count_in_each_collection_by_itself(office):
    old, new = circular(office, 2023, *RULES), circular(office, 2024, supersedes(2023))
    for document, expected in ((old, ["in_force"]), (new, ["replaced", "in_force"])):
        with office.catalogue.writing() as db:
            add_to_collection(db, document.id, "public")
            resettle(db, document.id, office.now())
        assert states(office, collections=frozenset({"public"})) == expected
        assert states(office, collections=frozenset({"main"})) == ["replaced", "in_force"]


def test_a_corrected_number_brings_its_link(office):
    old = circular(office, 2023, *RULES, numbers=())
    circular(office, 2024, supersedes(2023))
    for numbers, state in ((["KCB/AGR/2023/01"], "replaced"), (None, "in_force")):
        do(office, correct_facts, old.id, {"numbers": numbers}, "")
        assert states(office)[0] == state


def test_as_of_and_a_withdrawn_successor(office):
    old, new = circular(office, 2023, RULES[0]), circular(office, 2024, supersedes(2023))
    assert answering(office, as_of=date(2023, 3, 31)) == []
    assert answering(office, as_of=date(2024, 3, 31)) == [RULES[0]]
    assert answering(office, as_of=date(2024, 4, 1)) == [supersedes(2023)]
    assert shelf(office, as_of=date(2024, 3, 31)).standings[old.id].replaced_by == "2024.pdf"
    withdraw(office, new)
    assert answering(office) == []
    withdraw(office, old)
    assert answering(office, as_of=date(2024, 3, 31)) == []


@pytest.mark.parametrize(
    ("moment", "expected"),
    [
        ("2024-05-31T18:29", ["in_force", "pending"]),
        ("2024-05-31T18:30", ["replaced", "in_force"]),
        ("2024-06-30T18:29", ["replaced", "in_force"]),
        ("2024-06-30T18:30", ["replaced", "expired"]),
    ],
)
def test_both_days_count_in_the_offices_time_zone(make_office, moment, expected):
    office = make_office(lambda: datetime.fromisoformat(moment).replace(tzinfo=UTC))
    circular(office, 2023, *RULES)
    new = circular(office, 2024, supersedes(2023))
    do(office, correct_facts, new.id, {"effective": "2024-06-01", "expires": "2024-06-30"}, "")
    assert states(office) == expected


def test_a_watermark_withdraws_once(office):
    document = circular(office, 2023, *RULES, watermarks=("Withdrawn",))
    assert "watermark" in shelf(office).standings[document.id].reason
    assert reinstate(office, document)
    read_again(office, document)
    assert states(office) == ["in_force"]


CHANGE = (
    "In partial modification of circular KCB/AGR/2023/01, "
    "no collateral is taken on a crop loan of up to ₹ 2 lakh."
)


def test_an_amended_passage_never_answers_alone(office):
    new, old = circular(office, 2024, CHANGE), circular(office, 2023, *RULES)
    assert shelf(office).amendments == {old.passages[2]: (new.passages[1],)}
    assert shelf(office, as_of=date(2024, 1, 1)).amendments == {}
    old, new = read_again(office, old), read_again(office, new)
    assert shelf(office).amendments == {old.passages[2]: (new.passages[1],)}
    withdraw(office, new)
    assert answering(office) == [RULES[0], RULES[2]]
    do(office, decide_link, 1, False, "")
    assert answering(office) == list(RULES)


def test_a_copy_updated_since_already_holds_the_amendment(office):
    circular(office, 2023, *RULES, updated_on=date(2024, 9, 1))
    circular(office, 2024, CHANGE)
    assert links(office) == [("2024.pdf", "amends", "2023.pdf", "found")]
    assert shelf(office).amendments == {}
