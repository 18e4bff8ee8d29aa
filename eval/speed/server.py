"""A real `sandarbh serve` on loopback, and other commands, run on a copy of a library."""

import os
import re
import secrets
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx

from app.accounts.users import User, add_user, hash_password
from app.learning.calibrating.labels import Label
from app.services import Services
from eval.speed.copies import COPIED_SETTINGS
from index.catalogue.audit import Act
from index.catalogue.tokens import Caller, issue_token
from index.errors import UnavailableError

_SANDARBH = (sys.executable, "-c", "from app.cli.main import main; main()")
_ASKER = "benchmark"
_WAIT_SECONDS = 120
_POLL_SECONDS = 0.1


@dataclass(frozen=True)
class Server:
    services: Services
    client: httpx.Client
    process_id: int

    def send(self, label: Label) -> httpx.Response:
        return self.client.post(
            "/api/v1/ask", json=label.model_dump(include={"question", "as_of"}, mode="json")
        )

    def ask(self, label: Label) -> None:
        if (reply := self.send(label)).is_error:
            raise UnavailableError(f"The server answered {reply.status_code}: {reply.text}")

    def wait_for_language_model(self) -> None:
        """Waits until the server is ready. Before that, it answers sooner, without the language model."""
        deadline = time.monotonic() + _WAIT_SECONDS
        while (health := self.client.get("/healthz").json()).get("status") != "ok":
            if time.monotonic() > deadline:
                raise UnavailableError(f"The server did not become ready: {health}")
            time.sleep(_POLL_SECONDS)

    def peak_megabytes(self) -> float:
        """The resident memory of the server and the processes that it started, with mapped files."""
        kilobytes = 0
        for status in Path("/proc").glob("[0-9]*/status"):
            with suppress(OSError):  # It has ended meanwhile.
                fields = dict(
                    re.findall(r"(?m)^(Pid|PPid|VmHWM):\s+(\d+)", status.read_text(errors="replace"))
                )
                if str(self.process_id) in (fields["Pid"], fields["PPid"]):
                    kilobytes += int(fields.get("VmHWM", 0))
        return kilobytes * 1024 / 1e6

    @contextmanager
    def administrator(self) -> Iterator[httpx.Client]:
        """A signed-in browser."""
        name, password = f"{_ASKER}-{secrets.token_hex(4)}", secrets.token_urlsafe()
        with self.services.catalogue.writing() as db:
            add_user(db, User(name, "admin"), hash_password(password), Act(_ASKER, self.services.now()))
        with httpx.Client(base_url=self.client.base_url, timeout=_WAIT_SECONDS, trust_env=False) as browser:
            browser.post("/login", data={"name": name, "password": password, **form_of(browser, "/login")})
            yield browser


def form_of(browser: httpx.Client, path: str) -> dict[str, str]:
    """What a form on the page must be sent with."""
    return {"csrf": re.findall(r'name="csrf" value="([^"]+)"', browser.get(path).raise_for_status().text)[0]}


@contextmanager
def serving(services: Services) -> Iterator[Server]:
    """Runs a server on the library for as long as the block runs."""
    with services.catalogue.writing() as db:
        token = issue_token(db, Caller(_ASKER, "officer"), services.now())
    command = [*_SANDARBH, "serve", "--host", "127.0.0.1", "--port", "0"]
    with subprocess.Popen(
        command, env=environment_for(services), stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            if not (address := re.search(r"http://\S+", process.stdout.readline() if process.stdout else "")):
                raise UnavailableError("The server did not start.")
            with httpx.Client(
                base_url=address[0],
                headers={"Authorization": f"Bearer {token}"},
                timeout=_WAIT_SECONDS,
                limits=httpx.Limits(max_connections=None, max_keepalive_connections=0),
                trust_env=False,  # A proxy has no business with loopback.
            ) as client:
                yield Server(services, client, process.pid)
        finally:
            process.terminate()


def run_command(services: Services, *arguments: str | Path) -> None:
    done = subprocess.run(
        [*_SANDARBH, *arguments], env=environment_for(services), capture_output=True, text=True
    )
    if done.returncode:
        raise UnavailableError(f"sandarbh {arguments[0]} failed: {done.stdout}{done.stderr}")


def environment_for(services: Services) -> dict[str, str]:
    """The environment in which a command sees this library, and none of the office's other settings."""
    given = {name: getattr(services.settings, name) for name in ("data", *COPIED_SETTINGS)}
    ours = {f"SANDARBH_{name.upper()}": str(value) for name, value in given.items() if value is not None}
    return {
        name: value for name, value in os.environ.items() if not name.upper().startswith("SANDARBH_")
    } | ours
