"""What a cell's or a line's text gives away about its part in a table."""

from functools import cache

import regex

from index.language.folding import fold
from index.language.word_lists import word_list
from ingest.struck import OMITTED

_FIGURE_FIRST = regex.compile(r"[(\[<>≤≥@₹]?\s?(?:(?:Rs|INR|रु|रू)\.?\s?)?\.?\d")
_ONLY_FIGURES = regex.compile(r"[^\p{L}]*")
_YEAR = regex.compile(r"\(?(?:19|20)\d\d(?: ?[-/] ?(?:\d\d|\d{4}))?\)?")
_SERIAL = regex.compile(r"\(?(?:\d{1,3}|[A-Za-z]|[IVXivx]{1,4}|[अआइबकड])[.)]{0,2}")
_NIL = regex.compile(r"[-–—_.\s]+|N\.?A\.?|nil", regex.IGNORECASE)
# "25 % WG", "50 g/L", "300 ppm", or a bare strength before a formulation's code: "20 EC".
_STRENGTH = regex.compile(
    r"\d ?(?:%|(?i:gm?s? ?/ ?(?:l|kg)|ppm|w ?/ ?[wv]))"
    r"|\d ?(?:[EDS]\.?C|[WSD]\.?P|[WS]\.?G|WDG|SL|GR|[FCWDE]S|EW|OD|ZC|SE|ME|DF|CG|ULV)\b"
)
_UNIT = regex.compile(r"(?i)\(.*\)|(?:(?:[mk]?[gl]|gm|litres?|ha|acre|days|rs|₹|%)\.?/?)+")
_NOTE = regex.compile(r"[*#†]|(?:notes?|n\.?b|source|टीप|टिप|नोट)\s?[-:.–\d]", regex.IGNORECASE)
_UNFINISHED = regex.compile(
    r"(?:[-–—+&/,(@×]|\b(?:x|to|or|and|per|of|in|for|with|ते|व|किंवा))$", regex.IGNORECASE
)
_DITTO = regex.compile(
    r"[-–—_.(\s]*(?:do|ditto|(?:same )?as above|[\"“”„〃]|''|’’|,,|तदैव|तथैव|उपरोक्त|यथोपरि|सदर|वरील ?प्रमाणे)"
    r"[-–—_.)\s]*",
    regex.IGNORECASE,
)
_TOKEN = regex.compile(r"₹|[\p{L}\p{M}]+(?:\.[\p{L}\p{M}]+)*")


def opens_with_figure(text: str) -> bool:
    return _FIGURE_FIRST.match(text) is not None


def is_figure(text: str) -> bool:
    """Whether a text has digits and no letters. A year is left out, because years head columns."""
    bare = _ONLY_FIGURES.fullmatch(text) and any(char.isdigit() for char in text)
    return bool(bare) and not is_year(text)


def is_year(text: str) -> bool:
    return _YEAR.fullmatch(fold(text)) is not None


def is_serial(text: str) -> bool:
    return _SERIAL.fullmatch(text) is not None


def serial_style(text: str) -> str:
    """The same for the numbers of one list, as for "4." and "5", and empty for a text that is none."""
    if not is_serial(text):
        return ""
    mark = text.strip("().")
    kind = "1" if mark.isdigit() else "A" if mark.isupper() else "a" if mark.isascii() else "अ"
    return kind + ")" * (")" in text)


def is_nil(text: str) -> bool:
    return text == OMITTED or _NIL.fullmatch(text) is not None


def is_ditto(text: str) -> bool:
    return _DITTO.fullmatch(text) is not None


def before_strength(text: str) -> str:
    strength = _STRENGTH.search(text)
    return text[: strength.start()] if strength else ""


def is_unit(text: str) -> bool:
    return _UNIT.fullmatch(text) is not None


def names_product(text: str) -> bool:
    """Whether a text has a name and then a strength."""
    return sum(char.isalpha() for char in before_strength(text)) >= 2


def is_note(text: str) -> bool:
    return _NOTE.match(text) is not None


def is_unfinished(text: str) -> bool:
    return not is_nil(text) and (
        _UNFINISHED.search(text[-8:]) is not None or text.count("(") > text.count(")")
    )


def runs_on(text: str) -> bool:
    """Whether a text reads as the rest of something begun before it."""
    return text[:1].islower() or (text[:1] in "-–—+&/)%" and not is_nil(text))


def names_column(text: str) -> bool:
    return _holds(text, "column-headings")


def names_total(text: str) -> bool:
    return _holds(text, "table-totals")


def is_total(text: str) -> bool:
    """Whether a label says only "Total", unlike an item such as "Total income"."""
    return len(_TOKEN.findall(text)) == 1 and names_total(text)


def names_unit(text: str) -> bool:
    return _holds(text, "table-units")


def _holds(text: str, name: str) -> bool:
    return not _folded(name).isdisjoint(_TOKEN.findall(fold(text)))


@cache
def _folded(name: str) -> frozenset[str]:
    return frozenset(map(fold, word_list(name)))
