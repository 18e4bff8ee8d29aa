"""What a forced restore keeps of the time since the backup."""

from contextlib import closing

import pytest
from sqlalchemy import select

from app.accounts.sessions import begin_session, user_of_session
from app.accounts.tokens import caller_with_token
from app.accounts.users import User, change_user, find_user, set_password
from app.answer.service import AnswerService
from app.library.listing import list_documents
from app.library.purging import purge
from app.library.reading import store_reading
from app.standing.link_decisions import make_link
from app.standing.withdrawal_reports import list_withdrawals
from app.standing.withdrawing import decide_withdrawal
from app.upkeep.backup.file import BackupError
from app.upkeep.backup.making import back_up
from app.upkeep.backup.restoring import restore
from index.catalogue.audit import Act, audit_entries, record
from index.catalogue.collections import (
    add_to_collection,
    collections_of,
    public_collections,
    remove_from_collection,
    set_public,
)
from index.catalogue.documents import load_document
from index.catalogue.in_force import Scope
from index.catalogue.publishing import publish
from index.catalogue.schema import users
from index.catalogue.stores.store import CatalogueError
from index.catalogue.tokens import revoke_token
from index.reading import Facts, PageText, Reading
from tests.app.standing.circulars import RULES, answering, do, dose, read_again, reinstate, states, withdraw
from tests.app.standing.test_withdrawing import PAGES, ban_list
from tests.app.web.clients import bearer, make_user
from tests.library import add_document, ask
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


def listed(services):
    return {row.file: row.standing for row in list_documents(services, Scope())}


def holding(services):
    with services.catalogue.reading() as db:
        return list_withdrawals(db, "holding", services.today())


def audit(services):
    with services.catalogue.reading() as db:
        return [(entry.action, entry.subject, entry.document_id) for entry in audit_entries(db)]


def test_a_catalogue_that_holds_data_is_replaced_only_by_force(services, save, force, file):
    add_document(services, "rules.pdf", *RULES)
    save()
    late = add_document(services, "late.pdf", LOCKERS)
    with pytest.raises(BackupError, match="--force"):
        restore(services, file, "asha")
    assert len(states(services)) == 2
    assert force().missing == ["late.pdf"]
    assert listed(services) == {"rules.pdf": "in_force"}
    again = add_document(services, "late.pdf", LOCKERS)
    assert again.id > late.id
    assert again.passages.start >= late.passages.stop


@PARTS
@pytest.mark.parametrize("reading", ["the same", "a later"])
def test_a_withdrawal_holds_and_reaches_copies(services, save, force, part, left, reading):
    rules = add_document(services, "rules.pdf", *PAGES)
    add_document(services, "rules.docx", *RULES)
    save()
    rules = rules if reading == "the same" else read_again(services, rules)
    made = withdraw(services, rules, **part(rules))
    for _ in range(2):
        assert force().withdrawals == 1
        assert answering(services) == left
        assert [(kept.id, kept.reason, kept.made_by) for kept in holding(services)] == [
            (made.id, "Wrong", made.made_by)
        ]
    read_again(services, rules)
    assert answering(services) == left


@PARTS
@on_both_databases
def test_a_document_added_and_withdrawn_since_stays_so_when_added_again(services, save, force, part, left):
    withdraw(services, add_document(services, "lockers.pdf", LOCKERS))
    save()
    late = add_document(services, "late.pdf", *PAGES)
    withdraw(services, late, **part(late))
    force()
    assert answering(services) == []
    assert add_document(services, "late.pdf", *PAGES).id == late.id
    assert answering(services) == left


@PARTS
@pytest.mark.parametrize("twin", ["added since", "linked since"])
def test_a_copy_that_the_backup_does_not_know_for_one_is_reached(services, save, force, part, left, twin):
    rules = add_document(services, "rules.docx", *RULES)
    if twin == "linked since":
        copy = add_document(
            services, "scan.pdf", *PAGES, "Received on 5 May under inward number 77, not for display."
        )
        assert len(answering(services)) == 7
        save()
        make_link(services, copy.id, "copies", rules.id, "", "registrar")
    else:
        save()
        copy = add_document(services, "rules.pdf", *PAGES)
    withdraw(services, copy, **part(copy))
    force()
    read_again(services, rules)
    assert {text for text in answering(services) if text in RULES} == set(left)


@on_both_databases
def test_products_and_confirmed_bans_stay_out_of_old_and_new_documents(services, save, force):
    products = ("Zentrofos 25% EC", "Mavolidrin 10% SC", "Korvathrin 5% EC")
    add_document(services, "doses.pdf", *(dose(product, "Cotton") for product in products))
    ban_list(services, "Mavolidrin")
    save()
    withdraw(services, product="Zentrofos")
    decide_withdrawal(services, 1, "confirm", "Checked", "registrar")
    assert force().withdrawals == len(holding(services)) == 2
    add_document(services, "more.pdf", *(dose(product, "Okra") for product in products))
    assert [text.split()[0] for text in answering(services) if "Dose" in text] == ["Korvathrin"] * 2


@on_both_databases
def test_a_purge_holds_through_any_number_of_restores_and_leaves_no_trace(services, save, force, tmp_path):
    add_document(services, "lockers.pdf", LOCKERS)
    back_up(services, older := tmp_path / "older.backup")
    secret = add_document(services, "secret.pdf", "The vault code is xylophone.")
    save()
    purge(services, secret.id, "Private", "asha")
    restore(services, older, "asha", force=True)
    assert force().purges == 1
    assert listed(services) == {"lockers.pdf": "in_force"}
    assert ("purged", "secret.pdf", secret.id) in audit(services)
    services.indexes.current()
    assert not [
        f for f in services.settings.data.rglob("*") if f.is_file() and b"xylophone" in f.read_bytes()
    ]


def test_a_purged_document_that_was_added_again_is_restored(services, save, force):
    rules = add_document(services, "rules.pdf", *RULES)
    save()
    purge(services, rules.id, "A mistake", "asha")
    add_document(services, "rules.pdf", *RULES)
    assert force().purges == 0
    assert answering(services) == list(RULES)


def test_a_standby_machine_takes_what_a_later_backup_has_undone(services, elsewhere, save, force):
    rules, secret = add_document(services, "rules.pdf", *RULES), add_document(services, "secret.pdf", LOCKERS)
    withdraw(services, rules), withdraw(services, secret), bearer(services, "officer", "vijay")
    save()
    force(elsewhere)
    reinstate(services, rules)
    purge(services, secret.id, "Private", "asha")
    do(services, revoke_token, "vijay")
    token = bearer(services, "officer", "meena")
    save()
    force(elsewhere)
    assert listed(elsewhere) == {"rules.pdf": "in_force"}
    with elsewhere.catalogue.reading() as db:
        assert db.exec_driver_sql("SELECT name FROM tokens").all() == [("meena",)]
    assert holder(elsewhere, token)


def test_another_library_is_matched_by_content_and_not_by_id(services, elsewhere, save, force):
    add_document(services, "lockers.pdf", LOCKERS), add_document(services, "rules.pdf", *RULES)
    save()
    withdraw(elsewhere, add_document(elsewhere, "rules.pdf", *RULES))
    purge(elsewhere, add_document(elsewhere, "trial.pdf", "A trial.").id, "Done", "asha")
    force(elsewhere)
    assert listed(elsewhere) == {"lockers.pdf": "in_force", "rules.pdf": "withdrawn"}
    assert audit(elsewhere) == [
        ("withdrawn", "rules.pdf", 2),
        ("purged", "trial.pdf", None),
        ("restored", "library.backup", None),
    ]


def holder(services, headers):
    return caller_with_token(services, headers["Authorization"].removeprefix("Bearer "))


@on_both_databases
def test_access_that_was_taken_away_is_not_given_back(services, save, force):
    rules = add_document(services, "rules.pdf", *RULES)
    for name in ("asha", "vijay", "meena"):
        make_user(services, name, "admin")
    revoked, changed, kept = (bearer(services, "admin", name) for name in ("vijay", "sms (old)", "kept"))
    do(services, set_public, "main", True)
    with services.catalogue.writing() as db:
        add_to_collection(db, rules.id, "branch")
    session = begin_session(services, "asha")
    save()
    do(services, change_user, User("vijay", "admin", active=False))
    do(services, set_password, "meena", "a new hash")
    do(services, set_public, "main", False)
    make_user(services, "ravi")
    renewed = bearer(services, "gateway", "sms (old)")
    with services.catalogue.writing() as db:
        remove_from_collection(db, rules.id, "branch")
        record(db, Act("asha", services.now()), "removed", "from branch", document_id=rules.id)
    before = audit(services)
    force()
    assert [bool(holder(services, token)) for token in (revoked, changed, kept, renewed)] == [0, 0, 1, 1]
    assert audit(services) == [*before, ("restored", "library.backup", None)]
    with services.catalogue.reading() as db:
        assert [find_user(db, name).active for name in ("asha", "vijay", "ravi")] == [True, False, True]
        assert db.scalar(select(users.c.password_hash).filter_by(name="meena")) == "a new hash"
        assert (public_collections(db), collections_of(db)[rules.id]) == (set(), {"main"})
        assert user_of_session(services, session) is None


def test_a_reading_that_a_restore_cuts_in_two_is_not_published(services, save, force, monkeypatch):
    rules = add_document(services, "rules.pdf", *RULES)
    save()
    monkeypatch.setattr("index.catalogue.publishing.PASSAGES_AT_ONCE", 1)

    def embed(batch):
        if batch[0] is PAGES[2]:
            force()
        return services.embedder.embed_passages([batch[0].text])

    reading = Reading(Facts("Rules"), (PageText(1, "text", ""),), PAGES)
    with pytest.raises(CatalogueError, match="restored"):
        publish(services.catalogue, rules, reading, services.embedder.fingerprint, embed)
    assert answering(services) == list(RULES)
    with services.catalogue.reading() as db:
        assert store_reading(services, load_document(db, rules.id), reading)


@on_both_databases
def test_a_question_under_way_is_answered_from_the_restored_library(services, save, force):
    rules = add_document(services, "rules.pdf", RULES[1])
    save()
    read_again(services, rules)
    with closing(AnswerService(services)) as answer_service:
        find = answer_service.finder.find

        def restore_then_find(*arguments):
            answer_service.finder.find = find
            force()
            return find(*arguments)

        answer_service.finder.find = restore_then_find
        assert [
            quote.text for quote in ask(answer_service, "Is collateral taken on a crop loan?").passages
        ] == [RULES[1]]
