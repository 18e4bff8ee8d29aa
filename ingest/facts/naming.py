"""Settles a document's title: from its opening, its properties, its running head or its file's name."""

from collections.abc import Sequence
from pathlib import PurePath

import regex

from index.language.folding import fold
from index.language.tokens import words
from ingest.facts.opening import Opening
from ingest.facts.roles import SUBJECT_LABEL, is_prose, is_sentence
from ingest.facts.titles import could_be_title, title_run
from ingest.page import Word
from ingest.structure.layout import TextLine
from ingest.structure.wording import footnote_mark, text_of

_TITLE_LABEL = regex.compile(r"(?i)(?:scheme|title|name) ?: ")
_SITE_NAME = regex.compile(r" ?\|.*| :: .*")
_GENERIC = regex.compile(r"\W*(?:notice|guidelines|order|draft|faqs?|untitled|document|सुचना|आदेश)\W*")
# An Act, or a set of rules in a gazette, names itself in its first clause.
_SHORT_TITLE = regex.compile(
    r"(?:(?:may|shall) be called (?:as )?(?:the )?|का संक्षिप्त नाम )[\"“‘']?"
    r"(?P<title>\p{L}[^।\n]{8,160}?(?:19|20)\d\d)"
)
_INITIALS = regex.compile(r"(?:[A-Z]{2,4},? ?){2}")
# Of the text's size: type this large is a title wherever it stands on the first page.
_DISPLAYED = 1.3
# A title from the file's properties must be printed within this many lines of the top.
_MAX_LINES_TO_TITLE = 25


def choose_title(
    name: str,
    opening: Opening,
    declared: str,
    lines: Sequence[TextLine],
    margins: Sequence[TextLine],
    text: str,
    *,
    scanned: bool = False,
) -> tuple[str, bool]:
    """The title, and whether it can be relied on.

    `declared` is the title in the file's properties. `lines` and `margins` are the first page's.
    """
    title = _subject(opening)
    if title and opening.sure:
        return title, True
    named = bool(title) and not _GENERIC.fullmatch(fold(title))
    # One word or some initials may be the office or its town, and on a scan a letterhead reads as anything.
    terse = len(words(title)) == 1 or _INITIALS.fullmatch(title)
    lone = named and terse and opening.subject[0][0] is not lines[0]
    likely = not (lone or is_sentence(title) or scanned)
    if named and opening.subject[0][0] in opening.taken:
        return title, likely or _printed(declared, lines) == title
    called = _SHORT_TITLE.search(text)
    if confirmed := _printed(declared, [*margins, *lines]) or (called and called["title"]):
        return confirmed, True
    if named:
        return title, likely and (title.istitle() or title.isupper())
    running = (
        line.text for line in margins if could_be_title(line) and len(line.words) > 2 and not is_prose(line)
    )
    file = PurePath(name).stem.replace("_", " ").strip() or name
    return next(running, "") or _largest(lines) or " – ".join(filter(None, [file, title])), False


def _subject(opening: Opening) -> str:
    title = ""
    for run in opening.subject:
        text = _text(run)
        label = _TITLE_LABEL.match(text) or SUBJECT_LABEL.match(text)
        text = text[label.end() if label else 0 :].strip(" .…_:")
        title += (" " if text.startswith("(") else " – ") + text if title else text
    return title


def _text(run: Sequence[TextLine]) -> str:
    return text_of([word for line in run for word in line.words if not footnote_mark(None, word)])


def _printed(declared: str, lines: Sequence[TextLine]) -> str:
    """The title in the file's properties, if the page bears it out."""
    title = _SITE_NAME.sub("", " ".join(declared.split()))
    if not title or _GENERIC.fullmatch(fold(title)):
        return ""
    printed = " ".join(word for line in lines[:_MAX_LINES_TO_TITLE] for word in words(line.text))
    line = TextLine.of([Word(text) for text in title.split()])
    return title if could_be_title(line) and f" {' '.join(words(title))} " in f" {printed} " else ""


def _largest(lines: Sequence[TextLine]) -> str:
    """The text in the page's largest type, as on a leaflet whose title is on its last fold."""
    pieces = [TextLine.of(segment) for line in lines for segment in line.segments()]
    candidates = [piece for piece in pieces if could_be_title(piece) and len(piece.words) > 1]
    if not candidates:
        return ""
    largest = max(candidates, key=lambda piece: piece.size)
    usual = sorted(piece.size for piece in pieces)[len(pieces) // 2]
    alike = [piece for piece in pieces if piece.size == largest.size]
    run = title_run(alike, 0)
    # Type that is used again on the page is that of its sections.
    return _text(run) if largest.size > _DISPLAYED * usual and len(run) == len(alike) else ""
