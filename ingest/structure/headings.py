"""Tells headings from paragraphs, by their words and their type."""

from collections.abc import Sequence

import regex

from index.language.folding import fold
from index.language.languages import is_devanagari
from ingest.structure.layout import TextLine, is_bold
from ingest.structure.markers import marker_of, opening_marker

# Levels of headings that name their own rank. The rest are nested by their numbering and their type.
OUTERMOST = 1
UNRANKED = 9

_NUMBER = r"[ :.-]*[\"'(]?(?:\d+[a-z]?|[ivx]+[a-z]?|[a-z]\d?|[अबकडइ]|एक|दोन|तिन)\b[\"')]?"
ANNEX = regex.compile(
    rf"\W?(?:annex(?:ure)?|appendix|schedule|परिशिष्ट|प्रपत्र|विवरणपत्र|अनुबंध|अनुलग्नक|सहपत्र)(?:{_NUMBER}|\W*$)"
)
_RANKS = (
    (OUTERMOST, ANNEX),
    (2, regex.compile(rf"(?:chapter|प्रकरण|अध्याय){_NUMBER}")),
    (3, regex.compile(rf"(?:part|section|भाग){_NUMBER}")),
)
# The named parts of a government resolution: what was read, what was proposed and what is decided.
_READ = r"वाचा|संदर्भ|पहा|read|references?"
_PREAMBLE = r"प्रस्तावना|प्रास्ताविक|पार्श्वभ[ुू]म[िी]|preamble"
_DECISION = (
    r"(?:शासन ?)?(?:निर्णय|परिपत्रक|आदेश|ज्ञापन|शु(?:द्ध|ध्द|द्द)[िी] ?पत्रक?|प[ुू]रक ?पत्रक?)"
    r"|(?:government )?resolution|order"
)
PART_LABEL = regex.compile(
    rf"(?i)(?:[–—-] ?: ?)?(?:(?P<read>{_READ})|(?P<preamble>{_PREAMBLE})|(?P<decision>{_DECISION}))"
    r"(?:[ .:ः–—-]*$| ?[:ः][ :–—-]*| ?[–—-]+ )"
)
_MAX_HEADING_CHARS = 170
_MAX_LINES = 3
_MAX_PLAIN_HEADING_WORDS = 9
_AMOUNT = regex.compile(r"^:|(?:₹|Rs|रु)[ .]*[\d,.]+[/ -]*$|\d,\d\d,\d{3}|\d,\d{3} ?/")
_CUT_SHORT = regex.compile(r" (?:of|the|and|to|ने|को|के|की|में|व|और)$")
_SIGNATURE = regex.compile(r"^(?:name (?:&|and) )?signature of\b|(?:\bका|\bके|चि) (?:हस्ताक्षर|स्वाक्षरि|सहि)\W*$")
_LARGER = 1.15
_STATEMENT = regex.compile(
    r"(?:आहे|आहेत|नाहि|होत[ािे]|ाव[ािे]त?|[ेि]ल|है|हैं|गा|गि|गे)\W*$"
    r"|\b(?:shall|should|must|will|is|are|may be|ha(?:s|ve) been)\b"
)


def heading_level(lines: Sequence[TextLine], size: float, *, displayed: bool) -> int | None:
    """The level of a paragraph that is a heading, in a document whose text is of the given size.

    `displayed` says that its place on the page sets it apart, whatever its type.
    """
    printed = " ".join(line.text for line in lines)
    text = fold(printed)
    if (
        len(lines) > _MAX_LINES
        or len(text) > _MAX_HEADING_CHARS
        or not regex.search(r"\p{L}\p{M}*\p{L}", text)
    ):
        return None
    marker = opening_marker(lines[0].words)
    title = printed[marker.length :].strip() if marker else printed
    words = [word for line in lines for word in line.words][bool(marker) and " " in printed :]
    stands_out = displayed or is_bold(words) or all(line.size > _LARGER * size for line in lines)
    if is_statement(text) or title[:1].islower() or _is_tabular(lines[0]) or _SIGNATURE.search(text):
        return None
    for level, pattern in _RANKS:
        if (named := pattern.match(text)) and (
            stands_out or named.end() >= len(text) - 1 or _is_title(title)
        ):
            return level
    if stands_out and not _AMOUNT.search(title) and not is_cut_short(title):
        return UNRANKED if marker or not title.endswith((".", ",", ";")) or len(words) <= 6 else None
    if len(lines) == 1 and len(words) <= _MAX_PLAIN_HEADING_WORDS:
        labelled = is_devanagari(title) and title.endswith((":", "ः", "-", "–"))
        if labelled or (_is_title(title) and (bool(marker and marker.path) or title.isupper())):
            return UNRANKED
    return None


def names_rank(text: str) -> bool:
    """Whether a line opens as "Annex II" or "Chapter 3" does."""
    return any(pattern.match(fold(text)) for _, pattern in _RANKS)


def in_capitals(text: str) -> bool:
    """A Hindi line is not, though its only Latin letters are those of "RBI"."""
    return text.isupper() and not is_devanagari(text)


def is_cut_short(text: str) -> bool:
    return bool(_CUT_SHORT.search(text))


def is_statement(text: str) -> bool:
    return bool(_STATEMENT.search(fold(text))) and not text.endswith("?")


def _is_title(text: str) -> bool:
    words = regex.findall(r"[A-Za-z]{4,}", text)
    capitals = sum(word[0].isupper() for word in words)
    return bool(words) and capitals >= 0.7 * len(words) and not text.endswith((".", ",", ";"))


def _is_tabular(line: TextLine) -> bool:
    return (
        sum(len(segment) > 1 or not marker_of(segment[0].text + " ") for segment in line.segments(gap=3)[1:])
        > 1
    )
