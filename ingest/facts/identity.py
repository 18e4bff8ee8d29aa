"""Reads a line that does nothing but give a document's number, its date or when it was updated."""

import datetime
from dataclasses import dataclass

import regex

from index.language.dates import find_dates
from index.language.references import Reference, find_references

_UPDATED = regex.compile(r"(?i)\b(?:updated|amended|revised)\b|अद्यतन|अद्ययावत")
_NUMBER_LABEL = regex.compile(
    r"(?i)\W*(?P<kind>(?:[\p{L}\p{M}]{1,14}[ .,]{1,2}){0,3}?)"
    r"(?:(?:no|number|ref(?:erence)?(?:\.? ?no)?)(?![a-z])"
    r"|ज्ञाप(?:ांक)?(?=[ .:-]+\d)|क्रमांक|क्रं?(?=[ .:ः])|संख्या|सं(?=[.०:]| ?[-–]))[ .:ः–—-]*"
)
_DOCUMENT_KIND = regex.compile(
    r"(?i)^$|circular|notification|direction|order|letter|memo|resolution|file|^f\b|ref|our|outward"
    r"|tender|notice|advt|\b(?:ifb|nit|rfp)\b"
    r"|शासन|निर्णय|पत्र|आदेश|ज्ञाप|अधिसूचना|^जा|^फा|संदर्भ"
)
_DATE_LABEL = regex.compile(
    r"(?i)(?:\b(?:dated?|dt|date of issue|issued on)\b|दिन(?:ां|ॉं?|ाँ)क|तारीख|तारिख|\bदि\b)[ .:ः–—-]*(?:the )?$"
)
_OTHER_DATE = regex.compile(
    r"(?i)(?:last|due|effective|closing|opening|start|end|expiry|cut-?off|meeting|अंतिम|प्रभावी|देय)\W*$"
)
_AS_ON = regex.compile(r"(?i)\b(?:as on|as of|up ?to)\W*$")
_PREFIX = regex.compile(
    r"(?i)^(?:master )?(?:direction|circular|notification|order)s?:? (?=(?!no\b)[a-z]\S+[./])"
)
# The number of the electronic file, which some offices print after their own, or a date left blank.
_AFTER_NUMBER = regex.compile(r"(?i)[ ,]+(?:ई\.? ?ऑ\.? ?क्र[ .:]*\d+$|(?:dated?|दिनांक)\b.*)")
_PLACE_AFTER = regex.compile(r"(?<=/.*\d),? \p{Devanagari}[\p{L}\p{M}]{3,}$")
_HOUSE_NUMBER = regex.compile(r"(?i)no[ .:]*\d+[a-z]?, ?\p{L}{3,} \p{L}{2}")
_MAX_LINE_CHARS = 160
# Words that may stand beside a date, such as the place of issue.
_MAX_STRAY_WORDS = 3


@dataclass(frozen=True, slots=True)
class Identity:
    numbers: tuple[str, ...] = ()
    date: datetime.date | None = None
    updated_on: datetime.date | None = None


def identity_of(text: str) -> Identity | None:
    """The numbers and dates on a line, or None if the line says anything else."""
    if len(text) > _MAX_LINE_CHARS:
        return None
    dates = [found for found in find_dates(text) if not _is_within_number(text, found.start, found.end)]
    if not dates:
        numbers = _numbers(text)
        return Identity(numbers) if numbers else None
    found = dates[0]
    before, after = text[: found.start], text[found.end :]
    if _UPDATED.search(text) and len(before.split()) <= 5 and _word_count(after) <= _MAX_STRAY_WORDS:
        return Identity(updated_on=found.date)
    label = _DATE_LABEL.search(before)
    before = before[: label.start()] if label else _AS_ON.sub("", before)
    numbers = _numbers(before) + _numbers(after)
    if len(dates) > 1 or _OTHER_DATE.search(before) or (_word_count(after) and not _numbers(after)):
        return None
    if _numbers(before) or not regex.search(r"\w", before):
        return Identity(numbers, found.date)
    # What else may stand before the date is the place of issue, or the last line of the office's address.
    brief = _word_count(before) <= _MAX_STRAY_WORDS and not regex.search(r"\b[a-z]{2,}", before)
    placed = (brief or "," in before) if label else (brief and regex.search(r"\D, *$", before))
    return Identity(numbers, found.date) if placed else None


def _is_within_number(text: str, start: int, end: int) -> bool:
    """Whether what looks like a date is part of a number, as in "No. 1/4/2019-NS"."""
    return bool(regex.search(r"[\w.]/ ?$", text[:start]) or regex.match(r"[-/]\p{L}", text[end:]))


def _word_count(text: str) -> int:
    return len(regex.findall(r"[\p{L}\p{M}]{2,}", text))


def _numbers(text: str) -> tuple[str, ...]:
    text = _PREFIX.sub("", text.strip(" ,.;:|_"))
    if not regex.search(r"\d", text):
        return ()
    if _HOUSE_NUMBER.match(text):
        return ()
    label = _NUMBER_LABEL.match(text)
    if label and _DOCUMENT_KIND.search(label["kind"]) and not regex.search(r"प्र[ .]*$", label["kind"]):
        number = _AFTER_NUMBER.sub("", regex.sub(r"^क्रमांक[ :ः-]*", "", text[label.end() :]))
        number = _PLACE_AFTER.sub("", number)
        if len(regex.findall(r"(?<!\S)[\p{L}\p{M}]{2,}(?!\S)", number)) <= 3 and regex.search(r"\d", number):
            # A bare serial and year means little without the words that say what it numbers.
            if regex.search(r"\p{L}", number):
                return (number,)
            return (text,) if label["kind"] or regex.search(r"[/-]", number) else ()
    references = find_references(text)
    if len(references) > 1 and not _word_count(_without(text, references)):
        return tuple(reference.text for reference in references)
    if len(references) == 1:
        rest = _without(text, references)
        if not regex.search(r"(?<!\S)[a-z]{2,} ", rest) and len(rest.split()) <= 2:
            return (text,)
    return (text,) if regex.fullmatch(r"[A-Z][\w.()&-]*+(?: ?/ ?[\w.()&-]++){2,}", text) else ()


def _without(text: str, references: list[Reference]) -> str:
    for reference in references:
        text = text.replace(reference.text, " ")
    return text
