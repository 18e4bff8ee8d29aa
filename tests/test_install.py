"""The built wheel, installed away from the checkout in an environment that borrows only the dependencies."""

import json
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import httpx
import pytest

from tests.library import SAMPLE

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parent.parent
PACKAGES = ("app", "eval", "index", "ingest", "templates")
QUESTION = "What is the annual rent of a small locker?"


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=ROOT, check=True
    )
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def installed(wheel, tmp_path_factory):
    """The environment's bin folder."""
    home = tmp_path_factory.mktemp("installed")
    venv.create(home, symlinks=True)
    pip = [sys.executable, "-m", "pip", "--python", home / "bin" / "python"]
    subprocess.run([*pip, "install", "--quiet", "--no-deps", "--no-index", "--no-compile", wheel], check=True)
    # The .pth files of a folder named like this are not read, so the editable checkout stays out of sight.
    (next(home.glob("lib/*/site-packages")) / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return home / "bin"


@pytest.fixture
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.setenv("SANDARBH_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("SANDARBH_THREADS", "1")


def output(*command: object) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def test_the_wheel_holds_every_source_and_data_file_and_nothing_else(wheel):
    files = (file for package in PACKAGES for file in (ROOT / package).rglob("*") if file.is_file())
    expected = {file.relative_to(ROOT).as_posix() for file in files if "__pycache__" not in file.parts}
    with zipfile.ZipFile(wheel) as packed:
        assert {name for name in packed.namelist() if ".dist-info/" not in name} == expected


@pytest.mark.usefixtures("elsewhere")
def test_the_installed_commands_do_not_reach_the_checkout(installed):
    code = f"import json, sys; print(json.dumps([sys.path, [__import__(p).__file__ for p in {PACKAGES}]]))"
    search_path, imported = json.loads(output(installed / "python", "-c", code))
    assert str(ROOT) not in search_path
    assert all(Path(file).is_relative_to(installed.parent) for file in imported)
    assert "probe" in output(installed / "sandarbh-eval", "--help")


@pytest.mark.usefixtures("elsewhere")
def test_it_adds_asks_and_serves(installed):
    sandarbh = installed / "sandarbh"
    output(sandarbh, "add", shutil.copy(SAMPLE / "locker-rules.pdf", "."))
    reply = json.loads(output(sandarbh, "ask", QUESTION, "--json"))
    assert (reply["status"], reply["quotes"][0]["file"]) == ("answered", "locker-rules.pdf")
    headers = {"Authorization": f"Bearer {output(sandarbh, 'token', 'counter', '--role', 'officer').strip()}"}

    with subprocess.Popen([sandarbh, "serve", "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().split()[-1]
            assert address.startswith("http://127.0.0.1:")
            with httpx.Client(base_url=address, timeout=120, trust_env=False) as site:
                assert site.get("/healthz").json()["status"] == "ok"
                assert site.get("/login").status_code == site.get("/static/site.css").status_code == 200
                served = site.post("/api/v1/ask", json={"question": QUESTION}, headers=headers).json()
                assert served["quotes"][0]["text"] == reply["quotes"][0]["text"]
        finally:
            server.terminate()
