"""The site's languages, and its gettext catalogues: every templates/**/locale/<language>.po."""

import gettext
import io
from functools import cache
from importlib.resources import files
from pathlib import Path

from babel.messages import Catalog, mofile, pofile

LANGUAGES = {"mr": "मराठी", "hi": "हिन्दी", "en": "English"}
TEMPLATES = Path(str(files("templates")))


def N_(message: str) -> str:  # noqa: N802  The name that gettext's tools look for.
    """Marks a message that is translated later, when it is shown."""
    return message


@cache
def translations(language: str) -> gettext.NullTranslations:
    """A language's messages. They are compiled in memory, so an office can mend one in a text editor."""
    merged = Catalog(language)
    for file in sorted(TEMPLATES.glob(f"**/locale/{language}.po")):
        with file.open("rb") as source:
            for message in pofile.read_po(source):
                if message.id:
                    merged[message.id] = message
    compiled = io.BytesIO()
    mofile.write_mo(compiled, merged)
    return gettext.GNUTranslations(io.BytesIO(compiled.getvalue()))
