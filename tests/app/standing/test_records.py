import csv
import io
from contextlib import closing

import pytest

from app.answer.desk import Desk
from app.answer.outcome import Answered, Quote
from app.standing.audit_export import audit_csv
from app.standing.deciding import correct_facts, find_link
from app.standing.purging import purge
from app.standing.told import look_up_reply, told_of_link
from app.standing.withdrawing import reach_of
from index.catalogue.audit import AuditEntry, audit_entries
from index.catalogue.documents import store_original
from index.catalogue.passages import passages_by_id
from tests.app.standing.shelves import (
    RULES,
    circular,
    do,
    read_again,
    supersedes,
    withdraw,
)
from tests.library import ask
from tests.postgres import on_both_databases

pytestmark = on_both_databases


def quote(office, passage_id):
    """A reply that quotes this passage, whatever the ranking would have chosen."""
    with office.catalogue.reading() as db:
        source = passages_by_id(db, [passage_id])[passage_id]
    with closing(Desk(office)) as desk:
        desk.finder.find = lambda *_: Answered((Quote(source, 3, 30),), 0.9, (source,))
        return ask(desk, "What is the rule?")


def test_a_reply_is_shown_as_it_was_sent(office):
    document = circular(office, 2023, *RULES)
    sent = quote(office, document.passages[2])
    do(office, correct_facts, document.id, {"date": "2020-01-01"}, "")
    read_again(office, document)
    with office.catalogue.reading() as db:
        logged = look_up_reply(db, f"{sent.id[:3]}-{sent.id[3:]}".lower())
    assert logged.asker == "tester"
    assert logged.quotes == [{"passage_id": document.passages[2], **sent.quotes[0].model_dump(mode="json")}]


def test_who_was_told_even_from_an_earlier_reading(office):
    document = circular(office, 2023, *RULES)
    eligible, collateral = (quote(office, at).id for at in document.passages[1:3])
    document = read_again(office, document)
    circular(office, 2024, "Paragraph 3 of circular KCB/AGR/2023/01 stands deleted.")
    circular(office, 2025, supersedes(2023))
    made = withdraw(office, document, passage_id=document.passages[1])
    with office.catalogue.reading() as db:
        told = [*(told_of_link(db, find_link(db, at)) for at in (1, 2)), reach_of(db, made.id).told]
    assert [[reply.id for reply in replies] for replies in told] == [
        [collateral],
        [eligible, collateral],
        [eligible],
    ]


def test_a_purge_leaves_no_byte_of_the_text(office, database, request):
    circular(office, 2023, *RULES)
    secret = circular(
        office,
        2024,
        "Qwertzuiop owes 98765 rupees.",
        f"{supersedes(2023)[:-1]} (qwertzuiop).",
        title="Qwertzuiop",
    )
    store_original(office.catalogue, secret.id, b"qwertzuiop " * 5000)
    sent = quote(office, secret.passages[1])
    withdraw(office, read_again(office, secret), page=1)

    def holding():
        files = [file for file in office.settings.data.rglob("*") if file.is_file()]
        files += request.getfixturevalue("postgres").table_files() if database else []
        return [file.name for file in files if b"wertzuiop" in file.read_bytes()]

    assert holding()
    assert list((office.settings.data / "index").iterdir())
    purged = purge(office, secret.id, "Private", "registrar")
    assert holding() == []
    assert not (office.settings.data / "index").exists()
    assert (purged.back_in_force, [reply.id for reply in purged.told]) == (["2023.pdf"], [sent.id])
    assert len(office.indexes.current().words) == 4
    with office.catalogue.reading() as db:
        assert look_up_reply(db, sent.id).quotes == [{"purged": True}]
        assert ("registrar", "purged", "2024.pdf", "Private") in [
            (e.by, e.action, e.subject, e.why) for e in audit_entries(db)
        ]
    assert circular(office, 2025, "Lockers are let by the year.").id > secret.id


@pytest.mark.parametrize(
    ("why", "saved"),
    [
        *((why, f"'{why}") for why in ("=1+1", " @SUM(A1)", "-2", "+91 20", "\t=1", "007", "1/2", "Mar-24")),
        *((why, why) for why in ("चुकीचा दर", 'A "wrong", old\ndose', "")),
    ],
)
def test_the_export_keeps_text_as_text(office, why, saved):
    content = audit_csv(
        [AuditEntry(1, office.now(), why, "withdrawn", why, None, why)], office.settings.time_zone
    )
    (row,) = csv.DictReader(io.StringIO(content.decode("utf-8-sig")))
    assert row["who"] == row["what"] == row["why"] == saved
