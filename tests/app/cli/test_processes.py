"""Withdrawals and adds by other processes, while this one answers."""

import json
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from fastapi.testclient import TestClient

from app.answer.service import AnswerService
from app.web.server import make_app
from app.web.site import Site
from index.catalogue.tokens import Caller, issue_token
from tests.app.standing.circulars import RULES, states
from tests.library import add_document, ask

QUESTION = "Is collateral taken on a crop loan?"
# Runs a command for each line that it is sent, and answers with a line when the command has returned.
OBEDIENT = """
import sys
from click.testing import CliRunner
from app.cli.main import main
for line in sys.stdin:
    print(CliRunner().invoke(main, line.split()).exit_code, flush=True)
"""


def order(process, command):
    print(command, file=process.stdin, flush=True)
    assert process.stdout.readline() == "0\n"


def shows_rule(reply):
    return any(quote.file == "rules.pdf" for quote in (*reply.quotes, *reply.passages))


def test_the_very_next_reply_and_one_under_way(services, make_services, start):
    add_document(services, "rules.pdf", RULES[1])
    other = start(code=OBEDIENT)
    with services.catalogue.writing() as db:
        headers = {
            "Authorization": f"Bearer {issue_token(db, Caller('registrar', 'officer'), services.now())}"
        }
    with (
        closing(AnswerService(services)) as answer_service,
        TestClient(make_app(Site(services, answer_service)), headers=headers) as site,
    ):

        def site_shows_rule():
            reply = site.post("/api/v1/ask", json={"question": QUESTION}).raise_for_status().json()
            return "rules.pdf" in str({**reply, "message": ""})  # A refusal names what was withdrawn.

        for command, shown in (("withdraw 1 --reason Wrong", False), ("reinstate 1", True)):
            order(other, command)
            assert site_shows_rule() == shown

        find = answer_service.finder.find

        def find_then_withdraw(*arguments):
            answer_service.finder.find = find
            outcome = find(*arguments)
            assert outcome.nearest
            order(other, "withdraw 1 --page 1 --reason Wrong")
            return outcome

        answer_service.finder.find = find_then_withdraw
        assert not site_shows_rule()

    shutil.rmtree(services.settings.data / "index")
    with closing(AnswerService(make_services())) as restarted:
        assert not shows_rule(ask(restarted, QUESTION))
        order(other, "reinstate 1 --page 1")
        assert shows_rule(ask(restarted, QUESTION))


def test_two_adds_at_once_make_one_document(services, start, tmp_path):
    (tmp_path / "rules.txt").write_text("\n\n".join(RULES), "utf-8")
    adds = [start("add", tmp_path / "rules.txt") for _ in range(2)]
    assert [process.wait() for process in adds] == [0, 0]
    assert [row["standing"] for row in json.load(start("list", "--json").stdout)] == ["in_force"]


def test_a_thousand_replies_while_others_add_withdraw_and_reinstate(services, start, tmp_path):
    add_document(services, "rules.pdf", RULES[1])
    large = tmp_path / "large.csv"
    large.write_text("Locker,Rent\n" + "".join(f"L{n},{n}\n" for n in range(600)), "utf-8")
    adding, other = start("add", large), start(code=OBEDIENT)
    # Odd from the moment that a withdrawal has returned until just before it is undone.
    phase, replies, answered = 0, [], threading.Semaphore(0)
    done = threading.Event()

    def read(answer_service):
        try:
            while not done.is_set():
                began, reply = phase, ask(answer_service, QUESTION)
                replies.append((began % 2 == 1 and phase == began, shows_rule(reply)))
                answered.release()
        finally:
            answered.release(1_000_000)

    def await_replies(count):
        wanted = len(replies) + count
        while len(replies) < wanted and not any(reader.done() for reader in readers):
            answered.acquire()

    with closing(AnswerService(services)) as answer_service, ThreadPoolExecutor(2) as pool:
        readers = [pool.submit(read, answer_service) for _ in range(2)]
        try:
            while len(replies) < 1_000 and not any(reader.done() for reader in readers):
                order(other, "withdraw 1 --reason Wrong")
                phase += 1
                await_replies(20)
                phase += 1
                order(other, "reinstate 1")
                await_replies(10)
        finally:
            done.set()
        for reader in readers:
            reader.result()

    assert adding.wait() == 0
    assert states(services) == ["in_force", "in_force"]
    after_withdrawal = [shown for withdrawn, shown in replies if withdrawn]
    assert len(after_withdrawal) > 100
    assert not any(after_withdrawal)
    assert any(shown for _, shown in replies)


def test_a_command_leaves_the_whole_catalogue_in_one_file(services, start):
    services.catalogue.close()
    assert start("token", "counter", "--role", "officer").wait() == 0
    assert not list(services.settings.data.glob("*-wal"))
