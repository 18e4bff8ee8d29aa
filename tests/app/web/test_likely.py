"""Between an answer and "not found": passages that probably hold it, for those who can check the page."""

import pytest

from index.catalogue.collections import set_public
from index.reading import Cell, Passage
from index.search.calibration import shipped_calibration
from tests.app.standing.circulars import do, withdraw
from tests.app.web.clients import bearer, nodes, post, reply_id, search, text, texts
from tests.library import add_document, customise

QUESTION = "annual rent of a small locker"


@pytest.fixture
def unsure(services):
    """A library whose one answer is never sure enough."""
    customise(
        services, "calibration.json", shipped_calibration().model_copy(update={"threshold": 1}).as_file()
    )
    document = add_document(
        services, "lockers.pdf", "The annual rent of a small locker is ₹ 850.", title="Lockers"
    )
    do(services, set_public, "main", True)
    return document


def test_it_looks_like_no_answer_and_prints_only_once_it_is_picked(services, unsure, officer):
    page = search(officer, QUESTION)
    assert texts(page, ".refusal h2") == ["Probably here: check the page"]
    assert ("₹ 850" in text(page, ".likely"), nodes(page, ".quote")) == (True, [])
    address = f"/replies/{reply_id(page)}"
    assert officer.get(f"{address}/slip").status_code == 404
    assert "You marked this" in text(
        post(officer, f"{address}/mark", verdict="picked", position=0), ".likely"
    )
    slip = officer.get(f"{address}/slip")
    assert (texts(slip, ".quote h2"), "₹ 850" in slip.text) == (["Chosen by the officer"], True)


@pytest.mark.parametrize("picked", [False, True])
def test_only_whoever_picked_it_hears_of_its_withdrawal(services, unsure, officer, picked):
    address = f"/replies/{reply_id(search(officer, QUESTION))}"
    if picked:
        post(officer, f"{address}/mark", verdict="picked", position=0)
    withdraw(services, unsure)
    assert bool(nodes(officer.get("/"), ".notices")) == picked
    assert "850" not in text(officer.get(address))
    assert officer.get(f"{address}/slip").status_code == 404


def test_a_farmer_gets_none_but_the_officer_who_takes_the_question_does(services, unsure, officer):
    def asked_by(role):
        return officer.post("/api/v1/ask", json={"question": QUESTION}, headers=bearer(services, role)).json()

    staff, gateway = asked_by("officer"), asked_by("gateway")
    assert (staff["status"], staff["quotes"], len(staff["likely"])) == ("not_found", [], 1)
    assert gateway["likely"] == []
    sent = officer.post(
        "/text", json={"from": "919000000001", "text": QUESTION}, headers=bearer(services, "gateway")
    )
    assert "850" not in sent.text
    (link,) = nodes(officer.get("/queue"), "main a[href^='/queue/']")
    assert "Probably here" in text(officer.get(link.attributes["href"]), ".list .badge")


def add_rents(services):
    rents = {"Small": "850", "Medium": "1,400", "Large": "2,300"}
    rows = [
        Passage(
            "row",
            f"Locker: {size} | Annual rent: {rent}",
            "",
            1,
            1,
            cells=(Cell("Locker", size), Cell("Annual rent", rent)),
        )
        for size, rent in rents.items()
    ]
    add_document(services, "lockers.pdf", *rows, title="Locker rents")
    return rents


def test_a_small_table_is_shown_in_printed_order_with_the_asked_row_marked(services, officer):
    rents = add_rents(services)
    page = search(officer, "annual rent of a medium locker")
    assert texts(page, ".quote .small-table td:last-child") == list(rents.values())
    assert texts(page, ".quote .asked td:last-child") == ["1,400"]


def test_in_a_likely_table_the_officer_picks_the_row(services, officer):
    add_rents(services)
    never_sure = shipped_calibration().model_copy(update={"threshold": 1})
    customise(services, "calibration.json", never_sure.as_file())
    page = search(officer, "annual rent of a medium locker")
    assert not nodes(page, ".likely .asked")
    *_, large = nodes(page, ".likely .small-table input[name=position]")
    address = f"/replies/{reply_id(page)}"
    post(officer, f"{address}/mark", verdict="picked", position=large.attributes["value"])
    assert texts(officer.get(f"{address}/slip"), ".asked td:last-child") == ["2,300"]
