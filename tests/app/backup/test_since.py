"""What a forced restore keeps of the time since the backup."""

from contextlib import closing

import pytest
from sqlalchemy import select

from app.accounts.sessions import begin_session, user_of_session
from app.accounts.users import User, change_user, find_user, set_password
from app.adding.reading import store_reading
from app.answer.desk import Desk
from app.backup.file import BackupError
from app.backup.making import back_up
from app.backup.restoring import restore
from app.listing import list_documents
from app.standing.deciding import make_link
from app.standing.purging import purge
from app.standing.withdrawing import decide_ban, list_withdrawals
from index.catalogue.accounts_schema import users
from index.catalogue.audit import Act, audit_entries, record
from index.catalogue.collections import (
    add_to_collection,
    collections_of,
    public_collections,
    remove_from_collection,
    set_public,
)
from index.catalogue.database import CatalogueError
from index.catalogue.documents import load_document
from index.catalogue.publishing import publish
from index.catalogue.standing import Scope
from index.catalogue.tokens import digest, holder_of, revoke_token
from index.reading import Facts, PageText, Reading
from tests.app.standing.shelves import RULES, answering, do, dose, read_again, reinstate, states, withdraw
from tests.app.standing.test_withdrawing import PAGES, ban_list
from tests.app.web.clients import bearer, make_user
from tests.library import ask, shelve
from tests.postgres import on_both_databases

LOCKERS = "Lockers are let by the year."
PARTS = pytest.mark.parametrize(
    ("part", "left"),
    [
        (lambda document: {}, []),
        (lambda document: {"page": 2}, [RULES[0], RULES[2]]),
        (lambda document: {"passage_id": document.passages[0]}, list(RULES[1:])),
    ],
    ids=["document", "page", "passage"],
)


def listed(office):
    return {row.file: row.standing for row in list_documents(office, Scope())}


def holding(office):
    with office.catalogue.reading() as db:
        return list_withdrawals(db, "holding", office.today())


def audit(office):
    with office.catalogue.reading() as db:
        return [(entry.action, entry.subject, entry.document_id) for entry in audit_entries(db)]


def test_a_catalogue_that_holds_data_is_replaced_only_by_force(office, save, force, file):
    shelve(office, "rules.pdf", *RULES)
    save()
    late = shelve(office, "late.pdf", LOCKERS)
    with pytest.raises(BackupError, match="--force"):
        restore(office, file, "asha")
    assert len(states(office)) == 2
    assert force().missing == ["late.pdf"]
    assert listed(office) == {"rules.pdf": "in_force"}
    again = shelve(office, "late.pdf", LOCKERS)
    assert again.id > late.id
    assert again.passages.start >= late.passages.stop


@PARTS
@pytest.mark.parametrize("reading", ["the same", "a later"])
def test_a_withdrawal_holds_and_reaches_copies(office, save, force, part, left, reading):
    rules = shelve(office, "rules.pdf", *PAGES)
    shelve(office, "rules.docx", *RULES)
    save()
    rules = rules if reading == "the same" else read_again(office, rules)
    made = withdraw(office, rules, **part(rules))
    for _ in range(2):
        assert force().withdrawals == 1
        assert answering(office) == left
        assert [(kept.id, kept.reason, kept.made_by) for kept in holding(office)] == [
            (made.id, "Wrong", made.made_by)
        ]
    read_again(office, rules)
    assert answering(office) == left


@PARTS
@on_both_databases
def test_a_document_added_and_withdrawn_since_stays_so_when_added_again(office, save, force, part, left):
    withdraw(office, shelve(office, "lockers.pdf", LOCKERS))
    save()
    late = shelve(office, "late.pdf", *PAGES)
    withdraw(office, late, **part(late))
    force()
    assert answering(office) == []
    assert shelve(office, "late.pdf", *PAGES).id == late.id
    assert answering(office) == left


@PARTS
@pytest.mark.parametrize("twin", ["added since", "linked since"])
def test_a_copy_that_the_backup_does_not_know_for_one_is_reached(office, save, force, part, left, twin):
    rules = shelve(office, "rules.docx", *RULES)
    if twin == "linked since":
        copy = shelve(
            office, "scan.pdf", *PAGES, "Received on 5 May under inward number 77, not for display."
        )
        assert len(answering(office)) == 7
        save()
        do(office, make_link, copy.id, "copies", rules.id, "")
    else:
        save()
        copy = shelve(office, "rules.pdf", *PAGES)
    withdraw(office, copy, **part(copy))
    force()
    read_again(office, rules)
    assert {text for text in answering(office) if text in RULES} == set(left)


@on_both_databases
def test_products_and_confirmed_bans_stay_out_of_old_and_new_documents(office, save, force):
    products = ("Zentrofos 25% EC", "Mavolidrin 10% SC", "Korvathrin 5% EC")
    shelve(office, "doses.pdf", *(dose(product, "Cotton") for product in products))
    ban_list(office, "Mavolidrin")
    save()
    withdraw(office, product="Zentrofos")
    do(office, decide_ban, 1, True, "Checked")
    assert force().withdrawals == len(holding(office)) == 2
    shelve(office, "more.pdf", *(dose(product, "Okra") for product in products))
    assert [text.split()[0] for text in answering(office) if "Dose" in text] == ["Korvathrin"] * 2


@on_both_databases
def test_a_purge_holds_through_any_number_of_restores_and_leaves_no_trace(office, save, force, tmp_path):
    shelve(office, "lockers.pdf", LOCKERS)
    back_up(office, older := tmp_path / "older.backup")
    secret = shelve(office, "secret.pdf", "The vault code is xylophone.")
    save()
    purge(office, secret.id, "Private", "asha")
    restore(office, older, "asha", force=True)
    assert force().purges == 1
    assert listed(office) == {"lockers.pdf": "in_force"}
    assert ("purged", "secret.pdf", secret.id) in audit(office)
    office.indexes.current()
    assert not [f for f in office.settings.data.rglob("*") if f.is_file() and b"xylophone" in f.read_bytes()]


def test_a_purged_document_that_was_added_again_is_restored(office, save, force):
    rules = shelve(office, "rules.pdf", *RULES)
    save()
    purge(office, rules.id, "A mistake", "asha")
    shelve(office, "rules.pdf", *RULES)
    assert force().purges == 0
    assert answering(office) == list(RULES)


def test_a_standby_machine_takes_what_a_later_backup_has_undone(office, elsewhere, save, force):
    rules, secret = shelve(office, "rules.pdf", *RULES), shelve(office, "secret.pdf", LOCKERS)
    withdraw(office, rules), withdraw(office, secret), bearer(office, "officer", "vijay")
    save()
    force(elsewhere)
    reinstate(office, rules)
    purge(office, secret.id, "Private", "asha")
    do(office, revoke_token, "vijay")
    token = bearer(office, "officer", "meena")
    save()
    force(elsewhere)
    assert listed(elsewhere) == {"rules.pdf": "in_force"}
    with elsewhere.catalogue.reading() as db:
        assert db.exec_driver_sql("SELECT name FROM tokens").all() == [("meena",)]
    assert holder(elsewhere, token)


def test_another_library_is_matched_by_content_and_not_by_id(office, elsewhere, save, force):
    shelve(office, "lockers.pdf", LOCKERS), shelve(office, "rules.pdf", *RULES)
    save()
    withdraw(elsewhere, shelve(elsewhere, "rules.pdf", *RULES))
    purge(elsewhere, shelve(elsewhere, "trial.pdf", "A trial.").id, "Done", "asha")
    force(elsewhere)
    assert listed(elsewhere) == {"lockers.pdf": "in_force", "rules.pdf": "withdrawn"}
    assert audit(elsewhere) == [
        ("withdrawn", "rules.pdf", 2),
        ("purged", "trial.pdf", None),
        ("restored", "library.backup", None),
    ]


def holder(office, headers):
    with office.catalogue.reading() as db:
        return holder_of(db, digest(headers["Authorization"].removeprefix("Bearer ")))


@on_both_databases
def test_access_that_was_taken_away_is_not_given_back(office, save, force):
    rules = shelve(office, "rules.pdf", *RULES)
    for name in ("asha", "vijay", "meena"):
        make_user(office, name, "admin")
    revoked, changed, kept = (bearer(office, "admin", name) for name in ("vijay", "sms (old)", "kept"))
    do(office, set_public, "main", True)
    with office.catalogue.writing() as db:
        add_to_collection(db, rules.id, "branch")
        session = begin_session(db, "asha", office.now())
    save()
    do(office, change_user, User("vijay", "admin", active=False))
    do(office, set_password, "meena", "a new hash")
    do(office, set_public, "main", False)
    make_user(office, "ravi")
    renewed = bearer(office, "gateway", "sms (old)")
    with office.catalogue.writing() as db:
        remove_from_collection(db, rules.id, "branch")
        record(db, Act("asha", office.now()), "removed", "from branch", document_id=rules.id)
    before = audit(office)
    force()
    assert [bool(holder(office, token)) for token in (revoked, changed, kept, renewed)] == [0, 0, 1, 1]
    assert audit(office) == [*before, ("restored", "library.backup", None)]
    with office.catalogue.reading() as db:
        assert [find_user(db, name).active for name in ("asha", "vijay", "ravi")] == [True, False, True]
        assert db.scalar(select(users.c.password_hash).filter_by(name="meena")) == "a new hash"
        assert (public_collections(db), collections_of(db)[rules.id]) == (set(), {"main"})
        assert user_of_session(db, session, office.now()) is None


def test_a_reading_that_a_restore_cuts_in_two_is_not_published(office, save, force, monkeypatch):
    rules = shelve(office, "rules.pdf", *RULES)
    save()
    monkeypatch.setattr("index.catalogue.publishing._PASSAGES_AT_ONCE", 1)

    def embed(batch):
        if batch[0] is PAGES[2]:
            force()
        return office.embedder.embed_passages([batch[0].text])

    reading = Reading(Facts("Rules"), (PageText(1, "text", ""),), PAGES)
    with pytest.raises(CatalogueError, match="restored"):
        publish(office.catalogue, rules, reading, office.embedder.fingerprint, embed)
    assert answering(office) == list(RULES)
    with office.catalogue.reading() as db:
        assert store_reading(office, load_document(db, rules.id), reading)


@on_both_databases
def test_a_question_under_way_is_answered_from_the_restored_library(office, save, force):
    rules = shelve(office, "rules.pdf", RULES[1])
    save()
    read_again(office, rules)
    with closing(Desk(office)) as desk:
        find = desk.finder.find

        def restore_then_find(*arguments):
            desk.finder.find = find
            force()
            return find(*arguments)

        desk.finder.find = restore_then_find
        assert [quote.text for quote in ask(desk, "Is collateral taken on a crop loan?").passages] == [
            RULES[1]
        ]
