"""Puts a reading's warnings into words, and says which documents still need a look."""

from collections.abc import Callable, Iterable
from itertools import groupby

from app.translating import N_
from index.catalogue.documents import Document
from index.reading import ReadingWarning, WarningKind

_SENTENCES: dict[WarningKind, str] = {
    "left_out": N_("Some text was not taken in, and cannot be quoted."),
    "font": N_("Text in a font that is not Unicode was left out."),
    "picture": N_("A picture or chart was not read."),
    "attachment": N_("A file attached inside it was not read. Save that file and add it."),
    "unreadable": N_("Some words could not be read."),
    "columns": N_("Some text in columns is quoted without its headings, or may be out of order."),
    "hidden": N_("Hidden text was left out."),
    "comment": N_("Comments were left out."),
    "note": N_("A note that opens on a click was read as part of the document."),
    "struck": N_("Struck-out text was left out."),
    "ocr": N_("Some of it was read from a picture, by OCR."),
    "title": N_("The title may be wrong."),
    "no_date": N_("No date of issue was found."),
}
_PAGES = N_("Pages")
# The correction that settles a warning.
_SETTLED_BY = {"title": "title", "no_date": "date"}


def open_warnings(document: Document) -> list[ReadingWarning]:
    """A document's warnings, without those that an administrator's correction has settled."""
    return [w for w in document.as_read.warnings if _SETTLED_BY.get(w.kind) not in document.corrections]


def needing_a_look(documents: Iterable[Document]) -> list[Document]:
    """The documents with an open warning, those with the gravest first."""
    warned = [document for document in documents if open_warnings(document)]
    return sorted(warned, key=lambda document: list(_SENTENCES).index(open_warnings(document)[0].kind))


def warning_text(
    warning: ReadingWarning, translate: Callable[[str], str] = str, examples: bool = True
) -> str:
    pages = f"{translate(_PAGES)}: {_as_ranges(warning.pages)}." if warning.pages else ""
    quoted = "; ".join(f"“{example}”" for example in warning.examples) if examples else ""
    return " ".join(filter(None, [translate(_SENTENCES[warning.kind]), pages, quoted]))


def _as_ranges(pages: tuple[int, ...]) -> str:
    runs = [
        [page for _, page in run] for _, run in groupby(enumerate(pages), key=lambda pair: pair[1] - pair[0])
    ]
    return ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
