"""Defines --quick, and fails a quick test that starts a process or a server, or loads torch."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing.process import BaseProcess

import pytest

# A test that uses one of these is slow, with no mark of its own.
SLOW_FIXTURES = {"cloud", "machine", "network", "postgres", "start"}
_STARTS = {
    "multiprocessing.start",
    "os.fork",
    "os.posix_spawn",
    "os.system",
    "socket.bind",
    "subprocess.Popen",
}
_started: list[str] = []


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--quick", action="store_true", help="leave out the tests that are marked slow")


def pytest_configure() -> None:
    start = BaseProcess.start

    def audited_start(process: BaseProcess) -> None:
        sys.audit("multiprocessing.start", process)  # Python raises no event of its own for a spawn.
        start(process)

    BaseProcess.start = audited_start
    sys.addaudithook(_note_start)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Function]) -> None:
    for item in items:
        on_postgresql = hasattr(item, "callspec") and item.callspec.params.get("database") == "postgresql"
        if on_postgresql or SLOW_FIXTURES.intersection(item.fixturenames):
            item.add_marker("slow")
    if config.getoption("quick"):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("slow")])
        items[:] = [item for item in items if not item.get_closest_marker("slow")]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup(item: pytest.Item) -> Iterator[None]:
    with _starting_nothing_unless_slow(item):
        return (yield)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Iterator[None]:
    with _starting_nothing_unless_slow(item):
        return (yield)


@contextmanager
def _starting_nothing_unless_slow(item: pytest.Item) -> Iterator[None]:
    """Fails afterwards, since the code under test might catch an error raised at the start itself."""
    _started.clear()
    yield
    if _started and not item.get_closest_marker("slow"):
        pytest.fail(f"Mark it slow, since it does this: {_started[0]}", pytrace=False)


def _note_start(event: str, arguments: tuple) -> None:
    if event in _STARTS and not _is_importing():
        _started.append(f"{event} {arguments[0]}")
    elif event == "import" and arguments[0] == "torch":
        _started.append("import torch")


def _is_importing() -> bool:
    """Some libraries look the machine over as they load, as Matplotlib does for fonts on its first run."""
    return any("importlib._bootstrap" in frame.f_code.co_filename for frame, _ in traceback.walk_stack(None))
