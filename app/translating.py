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
    """Compiled in memory, so that an office can mend a translation with a text editor."""
    merged = Catalog(language)
    for file in sorted(TEMPLATES.glob(f"**/locale/{language}.po")):
        with file.open("rb") as source:
            for message in pofile.read_po(source):
                if message.id:
                    merged[message.id] = message
    mofile.write_mo(compiled := io.BytesIO(), merged)
    return gettext.GNUTranslations(io.BytesIO(compiled.getvalue()))
