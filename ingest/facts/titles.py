"""Picks out a document's title from the lines at its head."""

from collections.abc import Sequence
from itertools import takewhile

import regex

from index.language.folding import fold
from ingest.facts.identity import identity_of
from ingest.facts.roles import (
    SUBJECT_LABEL,
    is_addressee,
    is_form,
    is_letterhead,
    is_prose,
    is_salutation,
    starts_body,
)
from ingest.structure.contents import is_contents_title
from ingest.structure.headings import PART_LABEL, in_capitals, is_cut_short
from ingest.structure.layout import TextLine
from ingest.structure.markers import marker_of

TitleLines = tuple[TextLine, ...]

_MAX_LINES = 6
_MAX_TITLE_CHARS = 400
# A cover's lines are strung together up to this length, since "Operational Guidelines" alone names nothing.
_MAX_COVER_TITLE_CHARS = 150
_MIN_WORDS = 4
# Lines of one title lie within this many times their type size of each other.
_BOLD_LEADING, _PLAIN_LEADING = 1.3, 0.6
_ENDS_IN_PIN_CODE = regex.compile(r"\p{L} ?[-–] ?\d{3} ?\d{3}\W*$")
_OFFICE_ADDRESS = regex.compile(r"(?i)(?:head|regd\.?|registered) office ?[:,]")
_DISCLAIMER = regex.compile(r"(?i)disclaimer|note ?:|.*\bpage (?:no|\d)")
# What stands at the head of any document, and so names none: a section, a web page's trail, a rule cited.
_NAMES_NOTHING = regex.compile(
    r"\W*(?:introduction|background|overview|foreword|preface|purpose(?: of .*)?|objectives?|home|menu"
    r"|परिचय|भुमिका|उद्देश्य?)\W*|(?:home|मुख्य ?पृष्ठ) ?[>»›/].*|\((?:see|देखें?|नियम) .*|\d+ .*\?"
    r"|\W*(?:annex(?:ure)?|appendix|परिशि(?:ष्ट|ष्ठ)|(?:form|प्रपत्र)\b)\W*\w{0,4}\W*"
    r"|\W*(?:(?:strictly )?confidential|गोपनिय|for (?:office|internal) (?:use|circulation)(?: only)?)\W*"
)


def title_run(lines: Sequence[TextLine], start: int, *, labelled: bool = False) -> TitleLines:
    """The lines of one title: set alike and close together."""
    run = [lines[start]]
    for line in lines[start + 1 : start + _MAX_LINES]:
        if not SUBJECT_LABEL.fullmatch(run[-1].text) and not _continues(run[-1], line, labelled):
            break
        run.append(line)
    return tuple(run)


def notice_title(head: Sequence[TextLine], numbered: TextLine, size: float) -> list[TitleLines]:
    """The title of a numbered document: the most prominent text after the number, or else before it."""
    index = head.index(numbered)
    for lines in (head[index:], head[:index]):
        runs = _runs(lines)
        standing = [run for run in runs if _stands_out(run[0], size)]
        standing = standing or [run for run in runs[:1] if run[0].text.istitle()]
        if standing:
            return [_most_prominent(standing)]
    return []


def displayed_title(head: Sequence[TextLine], size: float, *, cover: bool) -> list[TitleLines]:
    """The title of a document with no number, known by how it is set."""
    if not cover:
        first = next((index for index, line in enumerate(head) if could_be_title(line)), len(head))
        head = [*head[first : first + 1], *takewhile(_is_no_label, head[first + 1 :])]
    runs = _runs(head)
    standing = [run for run in runs if _stands_out(run[0], size)]
    if not standing:
        return runs[:1]
    if not cover:
        main = _most_prominent(standing)
        named = sum(len(line.words) for line in main) >= _MIN_WORDS
        following = [
            run for run in standing[standing.index(main) + 1 :][:1] if run[0].text.isupper() and named
        ]
        return [*standing[: standing.index(main) + 1], *following]
    chosen: list[TitleLines] = []
    said: list[str] = []
    for run in standing:
        text = fold(" ".join(line.text for line in run))
        repeated = any(earlier.startswith(text) for earlier in said)
        if not chosen or not (
            repeated or is_letterhead(run[-1]) or len("".join(said) + text) > _MAX_COVER_TITLE_CHARS
        ):
            chosen.append(run)
            said.append(text)
    return chosen


def _is_no_label(line: TextLine) -> bool:
    return not line.text.endswith(":") or line.text.isupper()


def _runs(lines: Sequence[TextLine]) -> list[TitleLines]:
    runs: list[TitleLines] = []
    index = 0
    while index < len(lines):
        run = title_run(lines, index) if could_be_title(lines[index]) else ()
        below = lines[index + 1 : index + 1 + len(run)]
        addressed = any(_OFFICE_ADDRESS.match(line.text) for line in below)
        index += len(run) or 1
        if run and not addressed and not _DISCLAIMER.match(run[0].text) and not _is_aside(run[0]):
            runs.append(run)
    return runs


def _is_aside(line: TextLine) -> bool:
    return line.text.startswith("(") and not regex.fullmatch(r"\([A-Z-]+(?: [A-Z]+)?\)", line.text)


def _stands_out(line: TextLine, size: float) -> bool:
    return line.bold or line.size > 1.1 * size or in_capitals(line.text)


def _most_prominent(runs: list[TitleLines]) -> TitleLines:
    largest = max(run[0].size for run in runs)
    return next(run for run in runs if run[0].size >= 0.85 * largest)


def could_be_title(line: TextLine) -> bool:
    letters = len(regex.findall(r"[\p{L}\p{M}]", line.text))
    if letters < max(3 if line.bold else 4, 0.55 * len(line.text)) or len(line.text) > _MAX_TITLE_CHARS:
        return False
    if line.text[0].islower() and not regex.match(r"[a-z]-?[A-Z]", line.text):
        return False
    if _NAMES_NOTHING.fullmatch(fold(line.text)) or PART_LABEL.fullmatch(line.text):
        return False
    other = is_letterhead(line) or is_form(line) or (is_addressee(line) and not line.bold)
    return not (other or identity_of(line.text) or marker_of(line.text) or is_contents_title(line.text))


def _continues(above: TextLine, line: TextLine, labelled: bool) -> bool:
    alike = line.words[-1].bold == above.words[-1].bold and abs(line.size - above.size) <= 0.2 * above.size
    close = line.box.top - above.box.bottom < (_BOLD_LEADING if line.bold else _PLAIN_LEADING) * line.size
    alike = alike or (labelled and is_cut_short(above.text))
    if not alike or not close or above.text.endswith((".", "।", " |")) or is_prose(line):
        return False
    if marker_of(line.text) or PART_LABEL.match(line.text) or identity_of(line.text) or is_salutation(line):
        return False
    other = is_contents_title(line.text) or _DISCLAIMER.match(line.text) or " : " in line.text
    other = other or is_form(line) or bool(_ENDS_IN_PIN_CODE.search(line.text))
    return not other and (line.bold or labelled or not starts_body(line))
