"""Every message that the site can show, taken from the source."""

from pathlib import Path

from babel.messages.extract import extract_from_dir

ROOT = Path(__file__).parents[3]


def all_messages() -> dict[str, str]:
    """Each with the first file that has it."""
    found: dict[str, str] = {}
    for folder, method in (("app", ("**.py", "python")), ("templates", ("**.html", "jinja2"))):
        for file, _, message, *_ in extract_from_dir(ROOT / folder, [method], {"**.html": {"silent": "no"}}):
            found.setdefault(message, f"{folder}/{file}")
    return found
