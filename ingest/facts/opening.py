"""Reads the opening that identifies a document: its numbers, dates, addressees and subject."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, takewhile

import regex

from index.language.folding import fold
from ingest.facts.identity import Identity, identity_of
from ingest.facts.roles import (
    SUBJECT_LABEL,
    gives_amount,
    is_addressee,
    is_form,
    is_letterhead,
    is_prose,
    is_salutation,
    opens_address,
    starts_body,
    states_something,
)
from ingest.facts.titles import TitleLines, displayed_title, notice_title, title_run
from ingest.structure.headings import PART_LABEL
from ingest.structure.layout import TextLine

_GOVERNMENT = regex.compile(r"\W*(?:(?P<own>महारा\S+ ?शासन|government of maharashtra)|\S+ शासन)\W*")
# How the subject of a Marathi order ends.
_REGARDING = regex.compile(r"(?:बाबत|विषयि|संदर्भात|करणे|देणे)\W*$")
# In lines: how far down an opening is looked for, and a resolution's subject and its address block.
_MAX_OPENING_LINES = 45
_MAX_SUBJECT_LINES = 14
_MAX_ADDRESS_LINES = 9
# A cover has few words, and most of its lines are centred or displayed.
_MAX_COVER_WORDS = 160


@dataclass(frozen=True, slots=True)
class Opening:
    # The lines that are the opening's, letterhead and salutation included, and so not the body's.
    taken: tuple[TextLine, ...] = ()
    identities: tuple[tuple[TextLine, Identity], ...] = ()
    addressees: tuple[TextLine, ...] = ()
    # A cover may give its title in several runs of lines.
    subject: tuple[TitleLines, ...] = ()
    # The subject is known by its label or its place in a letter, and not only by its type.
    sure: bool = False


def read_opening(first_page: Sequence[TextLine], size: float, *, more_pages: bool = False) -> Opening:
    """Reads the first page as a resolution, a letter or a notice, whichever fits first.

    `size` is that of the document's text.
    """
    lines = list(first_page[:_MAX_OPENING_LINES])
    cover = more_pages and _is_cover(first_page)
    return _resolution(lines) or _letter(lines, size) or _notice(lines, size, cover)


def _identities(lines: Sequence[TextLine]) -> tuple[tuple[TextLine, Identity], ...]:
    return tuple((line, identity) for line in lines if (identity := identity_of(line.text)))


def _head(lines: Sequence[TextLine]) -> list[TextLine]:
    return list(takewhile(lambda line: not starts_body(line), lines))


def _resolution(lines: list[TextLine]) -> Opening | None:
    """Reads a state resolution: its subject is above the government's name, its number and date below."""
    names = (
        index
        for index, line in enumerate(lines[:_MAX_SUBJECT_LINES])
        if (name := _GOVERNMENT.fullmatch(fold(line.text)))
        and (name["own"] or _REGARDING.search(fold(lines[index - 1].text)))
    )
    index = next(names, 0)
    address = lines[index + 1 : index + 1 + _MAX_ADDRESS_LINES]
    below = list(takewhile(lambda line: not PART_LABEL.match(line.text) and not is_prose(line), address))
    identities = _identities(below)
    if not index or not identities or any(SUBJECT_LABEL.match(line.text) for line in lines[index:]):
        return None
    if len(below) == len(address) or is_prose(address[len(below)]):
        dated = next((line for line, identity in identities if identity.date), identities[0][0])
        numbered = next((line for line, identity in identities if identity.numbers), dated)
        below = below[: max(below.index(dated), below.index(numbered)) + 1]
    return Opening((*lines[: index + 1], *below), _identities(below), (), (tuple(lines[:index]),), sure=True)


def _letter(lines: list[TextLine], size: float) -> Opening | None:
    """Reads a letter, whose subject is labelled or else follows the salutation."""
    top = list(takewhile(lambda line: not is_prose(line), lines))
    greeted = next((index for index, line in enumerate(top) if is_salutation(line)), None)
    labelled = next((index for index, line in enumerate(top) if SUBJECT_LABEL.match(line.text)), None)
    if greeted is None and labelled is None:
        return None
    before = top[: min(index for index in (greeted, labelled) if index is not None)]
    identities = _identities(before)
    subject: TitleLines = ()
    if labelled is not None:
        subject = title_run(lines, labelled, labelled=True)
        identities = identities or _identities(top[labelled + len(subject) :][:2])
    elif greeted is not None and _head(lines[greeted + 1 :]):
        subject = title_run(lines, greeted + 1)
    known = [line for line, _ in identities]
    addressees = _addressees(before, known, greeted=True)
    greeting = [] if greeted is None else [top[greeted]]
    own = [*known, *addressees, *subject, *greeting]
    if not subject and not known and not addressees:
        # A form has its title at the top, and its "Sir," far below.
        return _notice(before, size, cover=False)
    return Opening(_with_letterhead(top, own), identities, addressees, (subject,) * bool(subject), sure=True)


def _notice(lines: list[TextLine], size: float, cover: bool) -> Opening:
    """Reads a direction, a notification or a publication, whose title is known only by its type."""
    head = lines if cover else _head(lines)
    identities = _identities(head)
    known = [line for line, _ in identities]
    numbered = next((line for line, identity in identities if identity.numbers), None)
    if numbered:
        subject = notice_title(head, numbered, size)
        titled = list(chain.from_iterable(subject))
        after = head.index(numbered)
        addressees = _addressees(
            list(takewhile(lambda line: line not in titled, head[after:])), known, greeted=False
        )
        return Opening(
            _with_letterhead(head, [*known, *addressees, *titled]), identities, addressees, tuple(subject)
        )
    subject = displayed_title(head, size, cover=cover)
    # A plain first line may be the title, but it may as well be content, so it stays in the body too.
    displayed = [line for run in subject if cover or run[0].bold or run[0].size > size for line in run]
    first = head.index(subject[0][0]) if subject else 0
    paper = filter(is_letterhead, head if cover else head[:first])
    taken = [*known, *displayed, *(line for line in paper if not states_something(line))]
    taken += [line for line in head if cover and regex.fullmatch(r"\(\S+\)", line.text)]
    return Opening(tuple(taken), identities, (), tuple(subject))


def _is_cover(lines: Sequence[TextLine]) -> bool:
    if not lines or sum(len(line.words) for line in lines) > _MAX_COVER_WORDS:
        return False
    return sum(map(is_prose, lines)) <= 1 and sum(map(is_letterhead, lines)) >= 2


def _with_letterhead(head: list[TextLine], own: list[TextLine]) -> tuple[TextLine, ...]:
    """Adds the letterhead to the opening's own lines.

    What stands above the opening is the office's letter paper, unless it states something.
    """
    places = [head.index(line) for line in own if line in head]
    above = [line for line in head[: min(places)] if not starts_body(line)][:_MAX_ADDRESS_LINES]
    between = [line for line in head[: max(places)] if is_form(line) or is_letterhead(line)]
    return (*own, *(line for line in (*above, *between) if not states_something(line)))


def _addressees(lines: list[TextLine], known: list[TextLine], *, greeted: bool) -> tuple[TextLine, ...]:
    """The lines that say whom a document is addressed to.

    They follow "To", or else the number and date. Without a salutation they must look the part.
    """
    rest = [line for line in lines if line not in known]
    starts = [line for line in rest if opens_address(line)] or [line for line in rest if is_addressee(line)]
    if greeted and known and known[-1] in lines and not any(map(opens_address, rest)):
        following = lines[lines.index(known[-1]) + 1 :]
        starts = [line for line in following if not is_letterhead(line) or is_addressee(line)] or starts
    following = rest[rest.index(starts[0]) :] if starts else []
    return tuple(line for line in following if not is_form(line) and not gives_amount(line.text))
