"""The line's own words. An office replaces any of them in line.toml, in its data folder."""

import tomllib
from importlib.resources import files
from pathlib import Path
from string import Formatter
from typing import Any

from index.errors import SandarbhError

OFFICE_FILE = "line.toml"


class Texts:
    def __init__(self, data: Path) -> None:
        self._texts = tomllib.loads((files("templates") / "line" / "texts.toml").read_text("utf-8"))
        file = data / OFFICE_FILE
        self.replaced = read_toml(file) if file.exists() else {}
        for name, own in self.replaced.items():
            self._check(file, name, own)
            self._texts[name] |= own

    def say(self, name: str, language: str, /, **details: object) -> str:
        return str(self._texts[name][language]).format_map(details)

    def _check(self, file: Path, name: str, own: object) -> None:
        """At start-up, so that a slip is not first met in an emergency."""
        shipped = self._texts.get(name)
        if not (shipped and isinstance(own, dict) and own.keys() <= shipped.keys()):
            raise SandarbhError(f"{file}: [{name}] must name one of the line's texts, and hold en, mr or hi.")
        for language, text in own.items():
            wanted = gaps(shipped[language])
            if not (isinstance(text, str) and text.strip() and gaps(text) == wanted):
                listed = ", ".join(f"{{{gap}}}" for gap in sorted(wanted or ())) or "nothing"
                raise SandarbhError(f"{file}: [{name}] {language} must be a text with {listed} in braces.")


def read_toml(file: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(file.read_text("utf-8-sig"))
    except (OSError, UnicodeError, tomllib.TOMLDecodeError) as error:
        raise SandarbhError(f"{file} must be a TOML file, saved as UTF-8: {error}") from error


def gaps(text: str) -> set[str] | None:
    """The names in braces, or None if a brace is unmatched."""
    try:
        return {name for _, name, _, _ in Formatter().parse(text) if name is not None}
    except ValueError:
        return None
