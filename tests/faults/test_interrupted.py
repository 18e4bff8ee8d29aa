"""Commands that are killed, or find the disk full, at each of their writes in turn."""

import json
import shutil
import signal
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import delete, make_url, update
from sqlalchemy.exc import IntegrityError

from app.services import Services
from app.settings import Settings
from app.upkeep.backup.file import unpack
from app.upkeep.backup.making import back_up
from index.catalogue import schema
from index.catalogue.passages import passages_by_id
from index.language.tokens import terms
from index.search.indexes import EmbedderChangedError
from index.search.searchable import for_embedder
from tests.app.standing.circulars import RULES, circular, dose, in_force, withdraw
from tests.library import add_document

pytestmark = pytest.mark.slow

SUCCESSOR = """KCB/AGR/2025/01
April 1, 2025

Subject: Crop loans

1. This circular supersedes circular KCB/AGR/2024/01 dated April 1, 2024.

2. No collateral is taken on a crop loan of up to ₹ 2,00,000 per borrower.

3. Spray Zentrofos 25% EC at 2 ml a litre against aphids on cotton.

4. A branch decides an application within a week.
"""
COMMANDS = {
    "add": ["add", "{folder}/2025.txt"],
    "withdraw": ["withdraw", "--product", "Mavolidrin", "--reason", "Wrong"],
    "change the embedder": ["reindex"],
    "restore": ["restore", "{folder}/library.backup", "--force"],
    "back up": ["backup", "{folder}/library.backup"],
}


def address_of(folder):
    """Of the library's PostgreSQL database, if it has one."""
    return (folder / "address").read_text() or None


@pytest.fixture(scope="module")
def victim():
    command, pipes = [sys.executable, "-m", "tests.faults.victim"], (subprocess.PIPE, subprocess.PIPE)
    with subprocess.Popen(command, -1, None, *pipes, cwd=Path(__file__).parents[2], text=True) as process:

        def run(folder, name, fault=None, point=0):
            arguments = [argument.format(folder=folder) for argument in COMMANDS[name]]
            settings = {"SANDARBH_DATA": str(folder / "data"), "SANDARBH_DATABASE_URL": address_of(folder)}
            print(json.dumps([settings, arguments, fault, point]), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield run


@pytest.fixture(scope="module")
def opened(models):
    def opened(folder):
        services = Services(Settings(data=folder / "data", database_url=address_of(folder)))
        services.embedder = models.embedder
        return services

    return opened


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def template(request, tmp_path_factory, opened, postgres):
    """A library with a withdrawn product, a backup from before that, and a file to add."""
    folder = tmp_path_factory.mktemp("template")
    (folder / "2025.txt").write_text(SUCCESSOR, "utf-8")
    (folder / "address").write_text(postgres.new_database() if request.param == "postgresql" else "")
    services = opened(folder)
    with closing(services.catalogue):
        circular(services, 2024, *RULES)
        add_document(
            services, "doses.pdf", dose("Zentrofos 25% EC", "Cotton"), dose("Mavolidrin 10% SC", "Cotton")
        )
        back_up(services, folder / "library.backup")
        add_document(services, "lockers.pdf", "Lockers are let by the year.")
        withdraw(services, product="Zentrofos")
        services.indexes.current()
    return folder


def answers(services, *, cut_off=False):
    """The text that may answer, having checked that both indexes find just that. None for an outage."""
    with closing(services.catalogue):
        try:
            searchers = services.indexes.current()
        except EmbedderChangedError:
            return None
        allowed = in_force(services).answering
        ids = allowed.nonzero()[0].tolist()
        with services.catalogue.reading() as db:
            found = list(passages_by_id(db, ids).values())
        with pytest.raises(IntegrityError), services.catalogue.writing() as db:
            db.execute(delete(schema.audit))
    assert [stored.id for stored in found] == ids
    clauses = [{(term,): 1} for term in {term for stored in found for term in terms(stored.passage.text)}]
    assert sorted(at for at, _ in searchers.words.search(clauses, 100, allowed)) == ids
    # An add that was cut off may leave a document answering by its words, until it is repeated.
    embedded = [stored for stored in found if stored.document.embedder or not cut_off]
    vectors = services.embedder.embed_passages([for_embedder(s.document.facts, s.passage) for s in embedded])
    assert [searchers.vectors.search(vector, 1, allowed)[0][0] for vector in vectors] == [
        s.id for s in embedded
    ]
    assert not any("Zentrofos" in f"{stored.passage.group_heading} {stored.passage.text}" for stored in found)
    return sorted(stored.passage.text for stored in found)


def give_another_embedder(services):
    with closing(services.catalogue), services.catalogue.writing() as db:
        db.execute(update(schema.documents).filter_by(id=2).values(embedder="another"))
        db.execute(update(schema.passages).filter_by(document_id=2).values(vector=bytes(range(1, 65))))


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_does_all_or_nothing_and_can_be_repeated(
    victim, opened, template, postgres, tmp_path, name
):
    def library(label):
        folder = shutil.copytree(template, tmp_path / label)
        if address := address_of(template):
            (folder / "address").write_text(postgres.new_database(f"TEMPLATE {make_url(address).database}"))
        if name == "change the embedder":
            give_another_embedder(opened(folder))
        return folder

    before = answers(opened(library("before")))
    folder = library("after")
    assert victim(folder, name)["status"] == 0
    after = answers(opened(folder))
    assert after
    assert (before == after) == (name == "back up")

    failures = 0
    for point in range(1, victim(library("counted"), name, "kill")["writes"] + 1):
        for fault in ("kill", "fill_the_disk"):
            told = victim(folder := library(f"{fault}-{point}"), name, fault, point)
            if fault == "kill":
                assert told["status"] == -signal.SIGKILL
            elif told["status"]:
                failures += 1
                assert (told["crash"], "Error: " in told["said"]) == ("", True), (point, told)
                assert not list(folder.glob("*.unfinished"))
            unpack(folder / "library.backup", tmp_path / "unpacked")
            found = answers(opened(folder), cut_off=True)
            assert found in ((before, after) if told["status"] else (after,)), (fault, point)
            if fault == "kill" and (found != after or name in ("add", "back up")):
                assert victim(folder, name)["status"] == 0
                assert answers(opened(folder)) == after
    assert failures
