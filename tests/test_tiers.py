"""The rule that keeps the quick tier quick, tried on a small suite of its own."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

SUITE = """
import multiprocessing, socket, subprocess, pytest

@pytest.fixture
def postgres(): pass

@pytest.fixture
def program(): subprocess.run("true")

def test_plain(): pass
def test_program(): subprocess.run("true")
def test_fixture(program): pass
def test_spawn(): multiprocessing.get_context("spawn").Process(target=int).start()
def test_server(): socket.create_server(("127.0.0.1", 0)).close()
def test_torch(): import torch
def test_slow_by_its_fixture(postgres): pass

@pytest.mark.slow
def test_marked(program): pass
"""


@pytest.mark.slow
def test_a_quick_test_fails_for_starting_something_and_a_slow_one_is_left_out(tmp_path):
    (tmp_path / "test_suite.py").write_text(SUITE)
    (tmp_path / "torch.py").touch()
    command = [sys.executable, "-m", "pytest", "-p", "tests.tiers", "--quick", "-v", "-o", "markers=slow"]
    given = {"PYTHONPATH": str(Path(__file__).parents[1]), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    done = subprocess.run(command, cwd=tmp_path, env=os.environ | given, capture_output=True, text=True)
    assert dict(re.findall(r"::test_(\w+) ([A-Z]+)", done.stdout)) == {
        "plain": "PASSED",
        "fixture": "ERROR",
        **dict.fromkeys(("program", "spawn", "server", "torch"), "FAILED"),
    }
    assert len(re.findall("(?m)^Mark it slow", done.stdout)) == 5
