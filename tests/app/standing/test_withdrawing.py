from datetime import date

import pytest

from app.adding.reading import store_reading
from app.standing.deciding import decide_link
from app.standing.purging import purge
from app.standing.withdrawing import Target, decide_ban, list_withdrawals, preview
from index.catalogue.collections import add_to_collection
from index.catalogue.documents import register
from index.errors import SandarbhError
from index.reading import Cell, Facts, PageText, Passage, Reading
from tests.app.standing.shelves import (
    RULES,
    answering,
    do,
    dose,
    links,
    read_again,
    reinstate,
    shelf,
    states,
    withdraw,
)
from tests.library import shelve
from tests.postgres import on_both_databases

pytestmark = on_both_databases

PAGES = tuple(Passage("prose", text, "", page, page) for page, text in enumerate(RULES, 1))


def test_a_page_and_a_passage_stay_out_however_the_text_is_cut_next(office):
    document = shelve(office, "rules.pdf", *PAGES)
    withdraw(office, document, page=1)
    withdraw(office, document, passage_id=document.passages[2])
    halves = [Passage("prose", half, "", 3, 3) for half in RULES[2].split(" and ")]
    document = read_again(office, document, *PAGES[:2], *halves)
    assert answering(office) == answering(office, as_of=date(2020, 1, 1)) == [RULES[1]]
    assert reinstate(office, document, passage_id=document.passages[3])
    assert reinstate(office, document, page=1)
    assert len(answering(office)) == 4


def test_a_withdrawn_row_does_not_take_its_like_with_it(office):
    document = shelve(
        office, "doses.pdf", dose("Zentrofos 25% EC", "Cotton"), dose("Mavolidrin 10% SC", "Cotton")
    )
    withdraw(office, document, passage_id=document.passages[0])
    read_again(office, document)
    assert [text.split()[0] for text in answering(office)] == ["Mavolidrin"]


@pytest.mark.parametrize(("part", "left"), [({}, []), ({"page": 2}, [RULES[0], RULES[2]])])
def test_a_withdrawal_made_during_the_reading_holds(office, part, left):
    with office.catalogue.writing() as db:
        document = register(db, "slow.pdf", b"slow", office.now())
        add_to_collection(db, document.id, "main")
    withdraw(office, document, **part)
    pages = tuple(PageText(p.page, "text", p.text) for p in PAGES)
    store_reading(office, document, Reading(Facts("Slow"), pages, PAGES))
    assert answering(office) == left


def ban_list(office, name, terms="", **facts):
    row = Passage("row", f"{name} | {terms}", "", 1, 1, cells=(Cell("Name", name), Cell("Terms", terms)))
    return shelve(office, "bans.pdf", row, title="List of banned pesticides", **facts)


def test_a_product_goes_in_any_script_in_mixtures_and_in_later_documents(office):
    kept = ["Do not spray Zentrofos near bees.", "Spray Mavolidrin at 2 ml a litre."]
    shelve(office, "a.pdf", dose("Mavolidrin 5% + Zentrofos 10% EC", "Cotton"), *kept)
    ban_list(office, "Zentrofos 25% EC")
    with office.catalogue.reading() as db:
        assert [row.file for row in preview(db, Target(product="zentrofos")).passages] == ["a.pdf"]
    assert len(answering(office)) == 4
    withdraw(office, product="zentrofos")
    read_again(office, shelve(office, "b.pdf", "झेंट्रोफॉसची २ मिली फवारणी करावी."))
    assert answering(office) == [*kept, "Zentrofos 25% EC |"]
    (product,) = shelf(office).products
    assert product.reason == "Wrong"
    assert product.applies_to("झेंट्रोफॉस किती फवारावे?")
    assert not product.applies_to("Dose of Mavolidrin?")
    assert reinstate(office, product="झेंट्रोफॉस")
    assert len(answering(office)) == 5


def test_a_product_on_one_crop(office):
    shelve(office, "a.pdf", dose("Zentrofos 25% EC", "Cotton"), dose("Zentrofos 25% EC", "Tomato"))
    shelve(office, "b.pdf", "Spray Zentrofos at 2 ml a litre.", title="Advisory for cotton")
    withdraw(office, product="Zentrofos", crop="कापूस")
    assert ["Tomato" in text for text in answering(office)] == [True]
    (product,) = shelf(office).products
    assert [product.applies_to(f"Zentrofos on {crop}?") for crop in ("cotton", "tomato")] == [True, False]


@pytest.mark.parametrize("list_first", [False, True])
def test_a_ban_is_proposed_on_its_own_terms_until_decided(office, list_first):
    rows = [
        dose("Zentrofos 25% EC", "Tomato"),
        dose("Zentrofos 25% EC", "Cotton"),
        dose("Zentrofos 50% SC", "Okra"),
    ]
    doses = None if list_first else shelve(office, "doses.pdf", *rows)
    bans = ban_list(office, "Zentrofos", "Zentrofos 25% EC is banned for use on vegetables.")
    doses = doses or shelve(office, "doses.pdf", *rows)
    bans = read_again(office, bans)
    assert shelf(office).bans == {doses.passages[0]: bans.passages[0]}
    assert [shelf(office, for_farmers=True).answers(at) for at in doses.passages] == [False, True, True]
    with office.catalogue.reading() as db:
        (proposed,) = list_withdrawals(db, "proposed", office.today())
    for confirmed in (False, True):
        do(office, decide_ban, proposed.id, confirmed, "Checked")
        read_again(office, bans)
        assert shelf(office).bans == {}
        assert shelf(office, for_farmers=True).answers(doses.passages[0]) != confirmed


def test_a_private_ban_list_protects_farmers_until_it_is_withdrawn(office):
    shelve(office, "doses.pdf", dose("Zentrofos 25% EC", "Cotton"), collection="public")
    bans = ban_list(office, "Zentrofos")
    farmers = {"for_farmers": True, "collections": frozenset({"public"})}
    assert answering(office, **farmers) == []
    withdraw(office, bans)
    assert len(answering(office, **farmers)) == 1


@pytest.mark.parametrize(
    ("part", "cause"),
    [
        ({"page": 9}, "no page 9"),
        ({"passage_id": 99}, "no passage 99"),
        ({"crop": "cotton"}, "at most a page"),
        ({"product": "Zentrofos"}, "name none"),
    ],
)
def test_a_muddled_withdrawal_changes_nothing(office, part, cause):
    document = shelve(office, "rules.pdf", *PAGES)
    with pytest.raises(SandarbhError, match=cause):
        withdraw(office, document, **part)
    assert answering(office) == list(RULES)


def test_copies_answer_once_and_go_together(office):
    first = shelve(office, "rules.pdf", *PAGES)
    withdraw(office, first, passage_id=first.passages[0])
    second = shelve(office, "rules.docx", *RULES, "Page 1 of 1")
    assert shelf(office).copy_of == {second.id: first.id}
    assert answering(office) == list(RULES[1:])
    assert second.passages[0] in shelf(office).withheld
    withdraw(office, second)
    assert states(office) == ["withdrawn", "withdrawn"]
    assert reinstate(office, first)
    do(office, decide_link, 1, False, "")
    assert len(answering(office)) == 6


def test_purging_a_withdrawn_copy_does_not_revive_its_twin(office):
    first, _ = shelve(office, "rules.pdf", *RULES), shelve(office, "again.pdf", *RULES)
    withdraw(office, first)
    assert purge(office, first.id, "Twice", "registrar").copies == ["again.pdf"]
    assert states(office) == ["withdrawn"]


@pytest.mark.parametrize(
    ("old", "new"), [("1,00,000", "2,00,000"), ("nine", "ten"), ("are eligible", "are not eligible")]
)
def test_another_edition_is_no_copy(office, old, new):
    shelve(office, "rules.pdf", *RULES)
    shelve(office, "edition.pdf", *(text.replace(old, new) for text in RULES))
    assert links(office) == []
