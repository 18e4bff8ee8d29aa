"""Sandarbh's own few words, in the asker's language."""

import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files


def message(name: str, language: str, details: Mapping[str, str]) -> str:
    return _texts()[name][language].format_map(details)


@cache
def _texts() -> dict[str, dict[str, str]]:
    return tomllib.loads((files("templates") / "messages.toml").read_text("utf-8"))
