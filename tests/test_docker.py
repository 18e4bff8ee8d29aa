"""The Docker files, as far as they can be held against the program without a Docker engine."""

import json
import re
import tomllib
from pathlib import Path

import yaml

from app.cli.main import main
from app.settings import Settings

ROOT = Path(__file__).parent.parent
DOCKERFILE, COMPOSE = ((ROOT / name).read_text() for name in ("Dockerfile", "docker-compose.yml"))


def test_their_commands_and_settings_exist():
    services = yaml.safe_load(COMPOSE)["services"]
    default = json.loads(re.search(r"^CMD (.*)", DOCKERFILE, re.MULTILINE)[1])
    for name, *arguments in (default, services["web"]["command"], services["worker"]["command"]):
        assert main.commands[name].make_context(name, arguments).params
    named = {name.lower() for name in re.findall(r"SANDARBH_(\w+)", DOCKERFILE + COMPOSE)}
    assert {"data", "database_url"} <= named <= Settings.model_fields.keys()


def test_the_build_is_given_all_that_is_installed_and_nothing_else():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    packages = project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    rules = (ROOT / ".dockerignore").read_text().splitlines()
    assert "*" in rules
    admitted = {rule[1:] for rule in rules if rule.startswith("!")}
    assert admitted == {*packages, project["project"]["readme"], "pins.txt", "pyproject.toml"}
