"""A real server, while other processes and the disk do their worst."""

import os
import resource
import shutil
import subprocess
import sys
from contextlib import closing, contextmanager

import httpx
import pytest
from click.testing import CliRunner

from app.cli.main import main
from app.library.purging import purge
from app.services import Services
from app.settings import Settings
from app.upkeep.backup.making import back_up
from app.upkeep.backup.restoring import restore
from index.catalogue.collections import set_public
from index.catalogue.revisions import new_revision
from index.catalogue.schema import documents
from index.reading import Passage
from tests.app.standing.circulars import do, read_again, withdraw
from tests.app.web.clients import PASSWORD, bearer, post, search, sign_in
from tests.library import add_document

pytestmark = pytest.mark.slow

QUESTION = "What is the annual rent of a small locker?"
RENT = "The annual rent of a small locker is ₹ 850."
# Only a fault should ever run into this.
PATIENCE = 120


class Server:
    def __init__(self, services):
        self.services = services
        self.process = self.start("serve", "--port", "0")
        self.headers = bearer(services, "gateway")

    def start(self, *arguments):
        given = {"DATA": str(self.services.settings.data), "READER": "off", "THREADS": "1"}
        return subprocess.Popen(
            [sys.executable, "-c", "from app.cli.main import main; main()", *map(str, arguments)],
            env=os.environ | {f"SANDARBH_{name}": value for name, value in given.items()},
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        )

    def ask(self, question=QUESTION):
        return self.client.post("/api/v1/ask", json={"question": question}, headers=self.headers)

    def files(self, question=QUESTION):
        return {quote["file"] for quote in self.ask(question).raise_for_status().json()["passages"]}

    def everywhere(self):
        """The API, the text line and the page."""
        text = self.client.post(
            "/text", data={"from": "919000000001", "text": QUESTION}, headers=self.headers
        )
        return self.ask(), text, search(self.client, QUESTION)

    @contextmanager
    def disk_full(self):
        limits = resource.prlimit(self.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(self.process.pid, resource.RLIMIT_FSIZE, (0, limits[1]))
        try:
            yield
        finally:
            resource.prlimit(self.process.pid, resource.RLIMIT_FSIZE, limits)


@pytest.fixture(scope="module")
def server(tmp_path_factory, models):
    services = Services(Settings(data=tmp_path_factory.mktemp("server") / "data"))
    services.embedder = models.embedder
    add_document(services, "lockers.pdf", RENT, title="Lockers")
    do(services, set_public, "main", True)
    server = Server(services)
    with closing(services.catalogue), server.process as process:
        try:
            address = process.stdout.readline().split()[-1]
            with httpx.Client(
                base_url=address, timeout=PATIENCE, follow_redirects=True, trust_env=False
            ) as client:
                server.client = sign_in(client, services, "vijay")
                yield server
        finally:
            process.kill()


def assert_answered(server):
    assert [(said.status_code, "850" in said.text) for said in server.everywhere()] == [(200, True)] * 3


def assert_outage(server, cause):
    assert [(said.status_code, cause in said.text) for said in server.everywhere()] == [(503, True)] * 3


def test_two_adds_beside_it_and_then_its_index_deleted(server, tmp_path):
    subjects = ("tractors", "goats", "wells")
    files = [tmp_path / f"{subject}.txt" for subject in subjects]
    for file in files:
        file.write_text(f"A loan for {file.stem} needs a quotation.", "utf-8")
    with server.start("add", *files[:2]) as one, server.start("add", *files[1:]) as other:
        for adding in (one, other):
            while not has_ended(adding):
                assert "lockers.pdf" in server.files()
    assert (one.returncode, other.returncode) == (0, 0)
    shutil.rmtree(server.services.settings.data / "index")
    assert all(file.name in server.files(f"What does a loan for {file.stem} need?") for file in files)
    add_document(server.services, "seeds.pdf", "A loan for seeds needs a bill.")
    assert {"seeds.pdf", "goats.txt"} <= server.files("What does a loan for seeds or goats need?")
    assert_answered(server)


def has_ended(process):
    try:
        process.wait(0.5)
    except subprocess.TimeoutExpired:
        return False
    return True


@pytest.mark.parametrize("harm", [lambda size: b"", bytes], ids=["emptied", "zeroed"])
def test_index_files_that_are_overwritten_while_it_has_them_open(server, harm):
    assert "lockers.pdf" in server.files()
    for file in (server.services.settings.data / "index").glob("*/*"):
        file.write_bytes(harm(file.stat().st_size))
    assert_answered(server)


def test_a_full_disk_is_an_outage_until_there_is_room(server):
    assert_answered(server)
    with server.disk_full():
        assert_outage(server, "The catalogue cannot be used")
        add_document(server.services, "keys.pdf", "A lost key is replaced within a month.")
        assert_outage(server, "cannot be")
        assert "Is the disk full?" in server.ask().text
        assert server.client.get("/healthz").status_code == 503
    assert_answered(server)
    assert "keys.pdf" in server.files("When is a lost key replaced?")


def test_a_document_from_another_embedder_is_an_outage_on_the_command_line_too(server):
    services = server.services
    stray = add_document(services, "stray.pdf", "A trial.").id
    with services.catalogue.writing() as db:
        db.execute(documents.update().filter_by(id=stray).values(embedder="another"))
        new_revision(db, passages_of=stray)
    assert_outage(server, "sandarbh reindex")
    asked = CliRunner().invoke(
        main, ["ask", "--json", QUESTION], env={"SANDARBH_DATA": str(services.settings.data)}
    )
    assert (asked.exit_code, asked.stdout, "sandarbh reindex" in asked.stderr) == (1, "", True)
    purge(services, stray, "A trial", "asha")
    assert_answered(server)


def test_it_notices_a_restore(server, tmp_path):
    services, question = server.services, "At what hours is the vault open?"
    hours = add_document(services, "hours.pdf", "The vault is open from ten to four.")
    holidays = add_document(services, "holidays.pdf", "The vault is not open on holidays.")
    back_up(services, tmp_path / "library.backup")
    read_again(services, hours, Passage("prose", "The canteen is shut.", "", 1, 1))
    add_document(services, "late.pdf", "The vault is open in the evening hours.")
    assert server.files(question) >= {"holidays.pdf", "late.pdf"}
    withdraw(services, holidays)
    restore(services, tmp_path / "library.backup", "asha", force=True)
    assert server.files(question) & {"hours.pdf", "holidays.pdf", "late.pdf"} == {"hours.pdf"}
    assert "ten to four" in server.ask(question).text
    post(server.client, "/login", name="vijay", password=PASSWORD)
    assert_answered(server)
