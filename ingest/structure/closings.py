"""Finds how a letter or resolution is signed off: the compliments, the signature and who gets a copy."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import regex

from index.language.folding import fold
from ingest.blocks import Row
from ingest.structure.headings import ANNEX
from ingest.structure.layout import TextLine
from ingest.structure.markers import marker_of

_COMPLIMENT = regex.compile(
    r"(?:yours? (?:faithfully|sincerely|truly)|(?:with )?regards|sd ?/?-?|by order.{0,60}"
    r"|भवदिय|भवदिया|आपला(?: विश्वासु)?"
    r"|आपलि(?: विश्वासु)?|(?:सहि|हस्ता\.?) ?/-?|.{0,30}राज्यपाल.{0,12} आदेशा.{0,12} ?व ?नां?वाने|[*x_=.-]{3,})\W*"
)
_NAME = regex.compile(r"\( ?([\p{L}\p{M}][\p{L}\p{M}\u200c\u200d .'-]{3,40}?) ?\)[,.]?")
_OFFICE = regex.compile(
    r"\b(?:manager|secretary|director|officer|commissioner|governor|chairman|registrar"
    r"|advis[eo]r|in-charge|[cda]?gm|ceo)\b"
    r"|सचिव|अधिकारि|आयुक्त|संचालक|व्यवस्थापक|प्रबंधक|निदेशक|निबंधक|अध्यक्ष|, ?महाराष्ट्र शासन"
)
_ENCLOSURE = regex.compile(
    r"(?:encl\w*|सोबत|संलग्न\w*|सहपत्र)\W+(?:as above|as stated|a/a|वरिल ?प्रमाणे|यथोक्त)\W*"
)
_COPIES = regex.compile(
    r"(?:प्रत|प्रति|प्रतिलिपि|cc|copy(?: forwarded)?(?: to)?|copies to|distribution)"
    r"(?:\W*$| ?[,:-]+ ?\(?1 ?[.)]|[ ,:-]+(?:माहिति|सुचनार्थ|for (?:kind )?information).{0,70}$)"
    r"|(?:copy to|cc) ?:"
)
_LAST_COPY = regex.compile(r"निवड ?नस्ति|(?:guard|select) file")
_SENTENCE_END = regex.compile(r"(?:आहे|आहेत|ाव[ािे]त?|[ेि]ल|है|हैं) ?[.।]$|\b(?:shall|should|must|will)\b")
# A designation is a short line, and runs to at most this many.
_MAX_DESIGNATION_CHARS = 70
_MAX_DESIGNATION_LINES = 2
# In lines. A list of copies ends with the office's own file.
_MAX_COPY_LINES = 100


@dataclass(frozen=True, slots=True)
class Closings:
    # What is left, by place in the flow. Whatever follows a signature is a new part, such as an annex.
    parts: tuple[tuple[int, ...], ...]
    signatory: str


def find_closings(flow: Sequence[TextLine | Row]) -> Closings:
    """Finds the signatory, and divides the flow into parts without the lines that sign each off."""
    lines = [item if isinstance(item, TextLine) else None for item in flow]
    texts = [fold(line.text) if line else "" for line in lines]
    dropped: set[int] = set()
    signatories: dict[int, str] = {}
    for index, text in enumerate(texts):
        if index in dropped:
            continue
        if _COMPLIMENT.fullmatch(text) or _ENCLOSURE.fullmatch(text):
            dropped.add(index)
        elif signed := _signature(lines, texts, index, complimented=index - 1 in dropped):
            dropped.update(range(index, index + len(signed)))
            signatories[index] = ", ".join(signed)
        elif _COPIES.match(text) and (
            not dropped.isdisjoint(range(index - 6, index)) or _ends_as_copies(texts, index)
        ):
            dropped.update(range(index, _end_of_copies(lines, texts, index)))
    bounds = pairwise([0, *signatories, len(flow)])
    parts = tuple(tuple(index for index in range(*span) if index not in dropped) for span in bounds)
    return Closings(parts, next(iter(signatories.values()), ""))


def _signature(
    lines: Sequence[TextLine | None], texts: list[str], index: int, complimented: bool
) -> list[str]:
    """The name and designation lines of a signature that starts here."""
    line = lines[index]
    if line is None or len(line.text) > _MAX_DESIGNATION_CHARS:
        return []
    name = _NAME.fullmatch(line.text)
    after_compliment = complimented and any(map(str.isalpha, texts[index - 1]))
    if not name and not (after_compliment and len(line.words) <= 5 and not _COPIES.match(texts[index])):
        return []
    offices: list[str] = []
    for other in lines[index + 1 : index + 1 + _MAX_DESIGNATION_LINES]:
        text = fold(other.text) if other else ""
        titled = _OFFICE.search(text) or (
            offices and regex.fullmatch(r"महाराष्ट्र शासन\W*|government of \w+", text)
        )
        if (
            not other
            or not titled
            or len(text) > _MAX_DESIGNATION_CHARS
            or _SENTENCE_END.search(text)
            or regex.match(r"\W?\d", text)
        ):
            break
        offices.append(other.text.strip(" ,."))
    if offices or (after_compliment and (name or _OFFICE.search(texts[index]))):
        return [name[1] if name else line.text.strip(" ,"), *offices]
    return []


def _ends_as_copies(texts: list[str], index: int) -> bool:
    return any(map(_LAST_COPY.search, texts[index : index + _MAX_COPY_LINES]))


def _end_of_copies(lines: Sequence[TextLine | None], texts: list[str], start: int) -> int:
    for index in range(start + 1, len(lines)):
        line, before = lines[index], lines[index - 1]
        if line is None or before is None or ANNEX.match(texts[index]):
            return index
        if _SENTENCE_END.search(texts[index]) and not _ends_as_copies(texts, index):
            return index
        if (
            line.page != before.page
            and not marker_of(line.text)
            and (line.bold or not _ends_as_copies(texts, index))
        ):
            return index
        if _LAST_COPY.search(texts[index]) and not any(
            marker_of(text) for text in texts[index + 1 : index + 2]
        ):
            return index + 1
    return len(lines)
