"""A small public library of invented products, and ways to write to its line."""

import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

import uvicorn
from fastapi import FastAPI

from app.line.corrections import owed
from app.line.gateways.gateway import Sending
from app.line.inbox import Received, answer_next, receive
from app.line.line import Line
from app.office import Office
from app.standing.withdrawing import Target, withdraw
from index.catalogue.audit import Act
from index.catalogue.line import outbox
from index.reading import Cell, Passage

PHONE = "919000000001"
PINK_BOLLWORM = "कापसावरील गुलाबी बोंडअळीसाठी Zentrofos 25% EC किती फवारावे?"
HEADINGS = (
    "Crop",
    "Name of the pest",
    "Dosage/ha a.i (gm)",
    "Dosage/ha Formulation (ml)",
    "Dosage/ha Dilution in Water (Litre)",
    "Waiting Period (days)",
)


def row(band: str, *texts: str, headings: tuple[str, ...] = HEADINGS, **more: object) -> Passage:
    cells = tuple(Cell(*cell) for cell in zip(headings, texts, strict=False))
    text = "; ".join(f"{cell.heading}: {cell.text}" for cell in cells)
    return Passage(
        **{"kind": "row", "text": text, "context": band, "page": 2, "last_page": 2, **more},
        band=band,
        cells=cells,
    )


@dataclass
class Clock:
    now: datetime = datetime(2026, 7, 1, 6, tzinfo=UTC)

    def __call__(self) -> datetime:
        return self.now

    def wait(self, **time: float) -> None:
        self.now += timedelta(**time)


@dataclass
class Carrier:
    """A gateway that can be made to fail."""

    sent: list[str] = field(default_factory=list)
    fault: BaseException | None = None

    def send(self, sending: Sending) -> str:
        if self.fault:
            raise self.fault
        self.sent.append(sending.message.text)
        return sending.token


def say(line: Line, text: str, phone: str = PHONE) -> str:
    return "\n\n".join(message.text for message in line.reply("text", phone, text))


def sms(line: Line, text: str, message_id: str = "") -> None:
    received = Received(channel="sms", address=PHONE, at=line.office.now(), text=text)
    receive(line, message_id or str(time.monotonic_ns()), received)


def work(line: Line) -> None:
    while answer_next(line, spoken=False) or answer_next(line, spoken=True) or line.outbox.send_next():
        pass


def take_back(office: Office, reason: str = "Residues were found", **target: object) -> None:
    with office.catalogue.writing() as db:
        withdraw(db, Target(**target), reason, Act("admin", office.now()))


def notices(line: Line) -> dict:
    with line.office.catalogue.reading() as db:
        return owed(db, line)


def states(line: Line, **which: str) -> list[str]:
    with line.office.catalogue.reading() as db:
        return [row.state for row in db.execute(outbox.select().filter_by(**which).order_by("id"))]


def eventually(found: Callable[[], object]):
    """The limit only keeps a broken test from hanging."""
    limit = time.monotonic() + 90
    while not (result := found()):
        assert time.monotonic() < limit, "It never happened."
        time.sleep(0.05)
    return result


def listener() -> socket.socket:
    return socket.create_server(("127.0.0.1", 0))


@contextmanager
def served(app: FastAPI, listening: socket.socket) -> Iterator[str]:
    server = uvicorn.Server(uvicorn.Config(app, access_log=False, log_config=None))
    thread = threading.Thread(target=server.run, args=([listening],))
    thread.start()
    try:
        eventually(lambda: server.started)
        yield f"http://127.0.0.1:{listening.getsockname()[1]}"
    finally:
        server.should_exit = True
        thread.join()
