"""The line's own words. An office replaces any of them with a line.toml of its own."""

import tomllib
from importlib.resources import files
from string import Formatter
from typing import Any

from index.errors import InvalidRequestError

OFFICE_FILE = "line.toml"


class Texts:
    def __init__(self, own_file: bytes | None = None) -> None:
        self._texts = tomllib.loads((files("templates") / "line" / "texts.toml").read_text("utf-8"))
        self.replaced = parse_toml(OFFICE_FILE, own_file or b"")
        for name, own in self.replaced.items():
            self._check(OFFICE_FILE, name, own)
            self._texts[name] |= own

    def say(self, name: str, language: str, /, **details: object) -> str:
        return str(self._texts[name][language]).format_map(details)

    def _check(self, file: str, name: str, own: object) -> None:
        """Checks one of the office's texts beforehand, so that a slip is not first met in an emergency."""
        shipped = self._texts.get(name)
        if not (shipped and isinstance(own, dict) and own.keys() <= shipped.keys()):
            raise InvalidRequestError(
                f"{file}: [{name}] must name one of the line's texts, and hold en, mr or hi."
            )
        for language, text in own.items():
            wanted = gaps(shipped[language])
            if not (isinstance(text, str) and text.strip() and gaps(text) == wanted):
                listed = ", ".join(f"{{{gap}}}" for gap in sorted(wanted or ())) or "nothing"
                raise InvalidRequestError(
                    f"{file}: [{name}] {language} must be a text with {listed} in braces."
                )


def parse_toml(file: object, content: bytes) -> dict[str, Any]:
    try:
        return tomllib.loads(content.decode("utf-8-sig"))
    except (UnicodeError, tomllib.TOMLDecodeError) as error:
        raise InvalidRequestError(f"{file} must be a TOML file, saved as UTF-8: {error}") from error


def gaps(text: str) -> set[str] | None:
    """The names in braces, or None if a brace is unmatched."""
    try:
        return {name for _, name, _, _ in Formatter().parse(text) if name is not None}
    except ValueError:
        return None
