"""Reads the opening that identifies a document: its numbers, dates, addressees and subject."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

import regex

from index.language.folding import fold
from ingest.facts.identity import Identity, identity_of
from ingest.structure.contents import is_contents_title
from ingest.structure.headings import PART_LABEL
from ingest.structure.layout import TextLine
from ingest.structure.markers import marker_of

_SALUTATION = regex.compile(
    r"(?:(?:dear|respected|madam|sirs?|महोदया?|प्रिय)\b[\s/,(]*(?:or )?(?:s\))?)+\W*|dear [\w .]{3,30},"
)
SUBJECT_LABEL = regex.compile(r"(?i)(?:sub(?:ject)?|re|विषय)\b ?(?:[.:ः–—-] ?)+")
_TO = regex.compile(r"(?:to|प्रति|सेवा में)(?:\W*$| ?[,:])")
_ADDRESSEE = regex.compile(
    r"(?:the (?:chair|managing|chief|general|branch|director|principal)|all |सर्व |सभि )"
)
_GOVERNMENT = regex.compile(r"\W*(?:महारा\S+ ?शासन|government of maharashtra)\W*")
_LETTERHEAD = regex.compile(
    r"www\.|@|^\W*(?:reserve bank of india|भारतिय \S+ बैंक|government of \w+|भारत सरकार|महाराष्ट्र शासन|central office)\W*$"
    r"|^\W*(?:ministry|department) of\b|(?:department|विभाग|मंत्रालय)\W*$|\b\d{3} ?\d{3}\W*$|\b(?:bank|ltd|limited|बेंक|मर्यादित)\W*$|बेटि"
)
_KIND = regex.compile(
    r"\W*(?:circular|notification|office (?:order|memorandum)|परिपत्रक|परिपत्र|अधिसुचना|कार्यालयिन आदेश)\W*"
)
_SENTENCE = regex.compile(
    r"\b(?:is|are|was|has|have|shall|will|should|please|hereby|refer)\b|(?:आहे|आहेत|होत[ािे]|ाव[ािे]|है|हैं)[.।]"
)
# An opening is looked for in this many lines, and a subject runs to at most this many.
_REACH = 45
_SUBJECT_LINES = 6
_LONGEST_SUBJECT = 400
_PROSE_WORDS = 11


@dataclass(frozen=True, slots=True)
class Opening:
    # The lines that are the opening's, letterhead and salutation included, and so not the body's.
    taken: tuple[TextLine, ...] = ()
    identities: tuple[tuple[TextLine, Identity], ...] = ()
    addressees: tuple[TextLine, ...] = ()
    subject: tuple[TextLine, ...] = ()


def read_opening(first_page: Sequence[TextLine], size: float) -> Opening:
    lines = list(first_page[:_REACH])
    return _resolution(lines) or _letter(lines, size)


def _identities(lines: Sequence[TextLine]) -> tuple[tuple[TextLine, Identity], ...]:
    return tuple((line, identity) for line in lines if (identity := identity_of(line.text)))


def _resolution(lines: list[TextLine]) -> Opening | None:
    """A state resolution puts its subject above the government's name, and its number and date below."""
    at = next((at for at, line in enumerate(lines[:14]) if _GOVERNMENT.fullmatch(fold(line.text))), None)
    if not at or (_identities(lines[:at]) and len(lines[:at]) < 2):
        return None
    below = list(takewhile(lambda line: not PART_LABEL.match(line.text), lines[at + 1 : at + 10]))
    identities = _identities(below)
    if not identities:
        return None
    dated = next((line for line, identity in identities if identity.date), identities[-1][0])
    numbered = next((line for line, identity in identities if identity.numbers), dated)
    end = max(lines.index(dated), lines.index(numbered)) + 1
    if len(below) < 9 and not any(map(_is_prose, below)):
        end = at + 1 + len(below)
    return Opening(tuple(lines[:end]), _identities(lines[at + 1 : end]), (), tuple(lines[:at]))


def _is_prose(line: TextLine) -> bool:
    return bool(_SENTENCE.search(fold(line.text))) and not line.bold and not SUBJECT_LABEL.match(line.text)


def _letter(lines: list[TextLine], size: float) -> Opening:
    head = list(takewhile(lambda line: not _starts_body(line), lines))
    greeted = next((at for at, line in enumerate(lines) if _SALUTATION.fullmatch(fold(line.text))), None)
    if greeted is not None and greeted >= len(head) and not any(map(_is_prose, lines[:greeted])):
        head = lines[: greeted + 1] + list(
            takewhile(lambda line: not _starts_body(line), lines[greeted + 1 :])
        )
    greeted = greeted if greeted is not None and greeted < len(head) else None
    labelled = next((at for at, line in enumerate(head) if SUBJECT_LABEL.match(line.text)), None)
    before = head[: min((at for at in (greeted, labelled) if at is not None), default=len(head))]
    identities = _identities(before)
    if labelled is not None:
        subject = _run(lines, labelled, labelled=True)
        identities = identities or _identities(head[labelled + len(subject) :][:2])
    elif greeted is not None:
        subject = _run(lines, greeted + 1) if greeted + 1 < len(head) else []
    else:
        subject = _displayed_title(head, [line for line, _ in identities], size)
        before = head[: head.index(subject[0])] if subject else head
    known = [line for line, _ in identities]
    addressees = _addressees(before, known, greeted is not None)
    if known or addressees:
        start = min(head.index(line) for line in [*known, *addressees, *subject])
        taken = [*head[:start], *known, *addressees, *subject, *(line for line in before if _is_form(line))]
    else:
        taken = [line for line in subject if line.bold or line.size > size]
    taken += [] if greeted is None else [head[greeted]]
    return Opening(tuple(taken), identities, tuple(addressees), tuple(subject))


def _is_form(line: TextLine) -> bool:
    text = fold(line.text)
    return bool(_TO.fullmatch(text) or _KIND.fullmatch(text))


def _starts_body(line: TextLine) -> bool:
    text = fold(line.text)
    if SUBJECT_LABEL.match(line.text) or (identity_of(line.text) and not _is_prose(line)):
        return False
    marker = marker_of(line.text)
    if is_contents_title(text) or (marker and marker.path) or _is_prose(line):
        return True
    lower = sum(word.text.islower() or not word.text.isascii() for word in line.words)
    return (
        not line.bold
        and len(line.words) >= _PROSE_WORDS
        and lower > 0.6 * len(line.words)
        and not _ADDRESSEE.match(text)
    )


def _run(lines: list[TextLine], start: int, *, labelled: bool = False) -> list[TextLine]:
    """The lines of one title: set alike and close together."""
    run = [lines[start]]
    for line in lines[start + 1 : start + _SUBJECT_LINES]:
        above = run[-1]
        bare_label = bool(SUBJECT_LABEL.fullmatch(above.text))
        alike = (
            line.words[-1].bold == above.words[-1].bold and abs(line.size - above.size) <= 0.2 * above.size
        )
        close = line.box.top - above.box.bottom < (1.3 if line.bold else 0.6) * line.size
        other = (
            marker_of(line.text)
            or PART_LABEL.match(line.text)
            or identity_of(line.text)
            or _SALUTATION.fullmatch(fold(line.text))
        )
        ended = above.text.endswith((".", "।")) or _is_prose(line) or is_contents_title(line.text)
        if not bare_label and (
            other or ended or not alike or not close or not (line.bold or labelled or not _starts_body(line))
        ):
            break
        run.append(line)
    return run


def _displayed_title(head: list[TextLine], known: list[TextLine], size: float) -> list[TextLine]:
    """With no label or salutation to go by, the title is the most prominent text that is not the letterhead."""
    after = head.index(known[0]) if known else 0
    for lines in (head[after:], head[:after]):
        candidates = [line for line in lines if line not in known and _could_be_title(line)]
        standing = [line for line in candidates if line.bold or line.size > 1.1 * size] or candidates[:1]
        if standing:
            largest = max(line.size for line in standing)
            first = next(line for line in standing if line.size >= 0.85 * largest)
            return _run(head, head.index(first))
    return []


def _could_be_title(line: TextLine) -> bool:
    text = fold(line.text)
    wordy = (
        len(regex.findall(r"[\p{L}\p{M}]", text)) >= max(4, len(text) / 2) and len(text) <= _LONGEST_SUBJECT
    )
    return wordy and not (
        _LETTERHEAD.search(text)
        or _is_form(line)
        or _TO.match(text)
        or (_ADDRESSEE.match(text) and not line.bold)
    )


def _addressees(lines: list[TextLine], known: list[TextLine], greeted: bool) -> list[TextLine]:
    for at, line in enumerate(lines):
        text = fold(line.text)
        after_number = bool(known) and known[-1] in lines[:at]
        if line not in known and (_TO.match(text) or (after_number and (greeted or _ADDRESSEE.match(text)))):
            return [other for other in lines[at:] if other not in known and not _is_form(other)]
    return []
