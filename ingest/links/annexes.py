"""Reads the lists of circulars that a document repeals or consolidates."""

from collections.abc import Iterator, Sequence

import regex

from index.language.references import find_references
from index.reading import Passage
from ingest.links.citations import listed_document
from ingest.links.claims import Claim, Effect, Sentence
from ingest.links.english import ENDED, NEGATED, PART, ended_by

_DOCUMENTS = r"(?:circulars|directions|instructions|guidelines|notifications|orders)"
_REPEAL_LIST = regex.compile(
    rf"(?i)\b{_DOCUMENTS}\b.{{0,120}}\b{ENDED}"
    rf"|\b(?:{ENDED}|supersedes?|repeals?|supersession)\b.{{0,30}}\b{_DOCUMENTS}"
    r"|(?:अधिक्रमित|रद्द|निरसित) .{0,30}(?:शासन निर्णय|परिपत्रक)"
    r"|(?:शासन निर्णय|परिपत्रके) (?:अधिक्रमित|रद्द) करण्यात येत आहे"
)
_KEPT = regex.compile(r"(?i)\b(?:except|other than|continues?|remains?|retained|in force)\b|वगळून")
_CONSOLIDATION_LIST = regex.compile(r"(?i)\bconsolidated\b")
_ANNEX = regex.compile(
    r"(?i)\b(annex|appendix|schedule)(?:ure)?\b(?:[ –-]{0,3}(\d{1,2}|[ivx]{1,4}|[a-h])\b)?"
)
_CAPTION = regex.compile(r"(?i)[^.]{0,40}\b(?:list of|the following)\b[^.]{0,160}\.?")
_OF_ANOTHER = regex.compile(r"(?i) (?:of|to) (?!this|these)")
_ITEM = regex.compile(r"(?i)\(?(?:\d{1,3}|[a-z]|[ivx]{1,5})[.)] |[•–-] ")
# An entry begins with its number. A sentence that gets to one later is about something else.
_MAX_NUMBER_OFFSET = 60


def annex_claims(passages: Sequence[Passage], sentences: Sequence[Sentence]) -> Iterator[Claim]:
    """One claim for each entry in a list of repealed or consolidated documents."""
    repealing = {annex: effect for sentence in sentences for annex, effect in _annexes_ended(sentence.text)}
    for position, passage, above in _with_captions(passages):
        lead = _effect_under(above, repealing)
        for line in [passage.text] if passage.kind == "row" else passage.text.split("\n"):
            if passage.kind == "prose" and line.endswith((":", ":-", "-")):
                lead = _effect_under(line, {}) or lead
            elif lead and _is_entry(passage, line) and (cited := listed_document(line)):
                scope = _without_subject(passage, line)
                effect = "amends" if lead == "replaces" and PART.search(scope) else lead
                if not _KEPT.search(scope) or effect == "amends":
                    yield Sentence(position, passage.page, line).claim(effect, cited, listed=True)


def _with_captions(passages: Sequence[Passage]) -> Iterator[tuple[int, Passage, str]]:
    """Each passage of the body with its headings, and for a row any caption that was read as text."""
    caption, table = "", None
    for position, passage in enumerate(passages):
        if passage.part != "body":
            continue
        if passage.kind == "prose":
            last = passage.text.rpartition("\n")[2]
            caption, table = last if _CAPTION.fullmatch(last) else "", None
        elif table is None:
            table = passage.context
        yield (
            position,
            passage,
            f"{passage.context}\n{caption}" if passage.context == table else passage.context,
        )


def _annexes_ended(sentence: str) -> Iterator[tuple[tuple[str, str], Effect]]:
    if (ended := ended_by(sentence)) and regex.search(rf"(?i){_DOCUMENTS}", ended):
        for annex in _ANNEX.finditer(sentence):
            if not _OF_ANOTHER.match(sentence, annex.end()) and not _KEPT.search(sentence):
                yield _label(annex), "amends" if PART.search(ended) else "replaces"


def _label(annex: regex.Match[str]) -> tuple[str, str]:
    return annex[1].lower(), (annex[2] or "").lower()


def _effect_under(context: str, repealing: dict[tuple[str, str], Effect]) -> Effect | None:
    headings = regex.split(r" › |\n", context)
    for heading in reversed(headings):
        if _REPEAL_LIST.search(heading):
            if NEGATED.search(heading) or _KEPT.search(heading):
                return None
            return "amends" if PART.search(heading) else "replaces"
    for heading in headings:
        if (annex := _ANNEX.match(heading)) and _label(annex) in repealing:
            return repealing[_label(annex)]
    return "consolidates" if _CONSOLIDATION_LIST.search(context) else None


def _is_entry(passage: Passage, line: str) -> bool:
    if passage.kind == "row":
        return True
    references = find_references(line)
    sentence = regex.search(r"\b(?:shall|is|are|was|were|may|vide)\b", line)
    return (
        bool(references)
        and references[0].start <= _MAX_NUMBER_OFFSET
        and not sentence
        and (bool(_ITEM.match(line)) or references[0].start < _MAX_NUMBER_OFFSET // 3)
    )


def _without_subject(passage: Passage, line: str) -> str:
    """An entry's text without the listed circular's title.

    A circular's own title may well hold "certain" or "Section 24". What is in brackets is the list's.
    """
    if not passage.cells:
        return line
    return " ".join(
        " ".join(regex.findall(r"[(\[][^)\]]*", cell.text))
        if regex.search(r"(?i)subject|title|विषय", cell.heading)
        else cell.text
        for cell in passage.cells
    )
