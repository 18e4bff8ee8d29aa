import os
import subprocess
import sys
from contextlib import ExitStack

import pytest


@pytest.fixture
def start(services, database):
    """Starts Python in another process, on the same library."""
    usual = {"data": services.settings.data, "database_url": database or "", "threads": 1}
    with ExitStack() as stack:

        def start(*arguments, code="from app.cli.main import main; main()", stderr=None, **settings):
            command = [sys.executable, "-c", code, *map(str, arguments)]
            given = {f"SANDARBH_{name.upper()}": str(value) for name, value in (usual | settings).items()}
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": stderr}
            process = stack.enter_context(
                subprocess.Popen(command, env=os.environ | given, text=True, **pipes)
            )
            stack.callback(process.kill)
            return process

        yield start
