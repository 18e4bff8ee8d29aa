import os
import subprocess
import sys
from contextlib import ExitStack

import pytest
from click.testing import CliRunner

from app.cli.main import main


@pytest.fixture
def sandarbh(office, monkeypatch):
    """Runs a command in this process, with the models that are already loaded."""
    monkeypatch.setenv("SANDARBH_DATA", str(office.settings.data))
    monkeypatch.setattr("app.cli.terminal.Office", lambda _settings: office)

    def run(*arguments, status=0, typed=None):
        result = CliRunner().invoke(main, list(map(str, arguments)), input=typed, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.fixture
def start(office, database):
    """Starts Python in another process, on the same library."""
    environment = {**os.environ, "SANDARBH_DATA": str(office.settings.data), "SANDARBH_THREADS": "1"}
    environment["SANDARBH_DATABASE_URL"] = database or ""
    with ExitStack() as stack:

        def start(*arguments, code="from app.cli.main import main; main()"):
            command = [sys.executable, "-c", code, *map(str, arguments)]
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
            process = stack.enter_context(subprocess.Popen(command, env=environment, text=True, **pipes))
            stack.callback(process.kill)
            return process

        yield start
