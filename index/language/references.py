"""Finds reference numbers in documents and in questions, and tells whether two are the same number."""

from dataclasses import dataclass
from itertools import pairwise

import regex

from index.language.dates import find_dates
from index.language.folding import ascii_digits
from index.language.number_parts import CASE, CASE_PATTERN, is_code, is_year, parts_of, same_parts

_L = r"[\p{L}\p{M}]"
_START = r"(?<![\p{L}\p{M}\d])"
_YEARS = r"(?:19|20)\d\d ?[-–/ ] ?(?:\d{4}|\d\d)"
_NO = r"(?:no|number|क्रमांक|क्र|संख्या|सं)(?![\p{L}\p{M}])[ .:ः-]{0,4}"
_UNIT = r"(?:%|(?:k?g|gm|ml|l|lit|ha)\b)"
_BRACKET = r"(?: ?\([\p{L}\p{M}\d .-]{1,14}\))"
_PIECE = rf"[\p{{L}}\p{{M}}\d&]{{1,20}}+{_BRACKET}{{0,2}}"
_CHAIN = rf"{_PIECE}(?:(?: ?/ ?|\.?[-–]|\.|(?<=\bno)\.? |(?<=\))(?=\d)){_PIECE}){{0,16}}"
_DESK_LETTER = r"(?:अे|ए|अ|ऐ|स|सी|ब|[asc])(?![\p{L}\p{M}])"
_NAMED_DESK = rf"{_L}{{1,12}}(?:[ .–-]{{1,3}}(?:{_L}{{1,8}}[ -])?\d{{1,7}}(?:[ -]?{_DESK_LETTER})?)?"
_DESK = rf"(?:\d{{1,2}}[ –-]{{0,3}}{_DESK_LETTER}|{_NAMED_DESK}|\d+)"

# Shapes that nothing but a reference number has, however it is spaced.
_SURE = (
    # A resolution's code has 18 digits. One typed a digit short is still a number, though nobody's.
    r"20\d{14,18}(?!\d)",
    rf"rbi[ /.-]{{0,3}}(?:[a-z]{{2,6}}[ /.-]{{1,3}})?{_YEARS}[ /.-]{{1,3}}(?:{_NO})?\d{{1,4}}(?!\d)",
    rf"(?:(?P<word>{_L}{{2,16}})[ .–-]{{0,3}}\d{{2,4}}[ /,.-]{{0,3}})?{CASE_PATTERN}"
    rf"[ .:–-]{{0,3}}(?:\d{{1,5}}|\(\d{{1,5}}/\d{{4}}\))"
    rf"{_BRACKET}?(?: ?/ ?{_DESK}|[ -]\d{{1,2}}[ -]?{_DESK_LETTER}){{0,3}}",
    rf"(?:(?P<word>{_L}{{2,16}})[ –-]{{1,3}})?\d{{5}}[ /-]{{1,3}}\d{{1,3}}[ /-]{{1,3}}(?:19|20)\d\d(?!\d)"
    rf"(?:[ /-]{{1,2}}[a-z]{{2,4}}-?\d{{1,2}}{_DESK_LETTER}?)?",
    rf"a[. ]{{0,2}}p[. ]{{0,2}}\(?dir(?: series)?\)? ?(?:circular {{1,2}})?(?:{_NO})?\d{{1,3}}(?!\d)",
    rf"fema[ .]{{0,2}}\d{{1,3}} ?[a-z]?{_BRACKET}{{0,2}} ?[/ -] ?\d{{4}}(?: ?[- ] ?rb)?",
    rf"(?:g\.? ?s\.? ?r|s\. ?o)\.? ?(?:{_NO})?\d{{1,5}} ?\(e\)",
)
_SURE_NUMBERS = [regex.compile(rf"(?i){_START}(?:{shape})") for shape in _SURE]
# Serial, file and year, as in 10/05.05.010/2024-25. The department's codes stand before it.
_FILED = regex.compile(
    rf"(?i)(?<!\d)\d{{1,5}}[a-z]?\.?[ /-]{{1,3}}\d\d[. -]{{1,2}}\d\d[. -]{{1,2}}\d{{2,3}}"
    rf"{_BRACKET}?[ /-]{{1,3}}(?:{_YEARS}|\d\d-\d\d)(?!\d)"
)
_CODE_BEFORE = regex.compile(r"(?r)(?<![\p{L}\d])\(?(?P<word>[A-Za-z&]{1,10})[ .()/-]{0,4}$")
_LABELLED = regex.compile(
    rf"(?i){_START}(?P<label>circular|notification|direction|order|letter|memo|gr|ref|f|file"
    rf"|परिपत्रक|परिपत्र|अधिसूचना|निर्णय|आदेश|पत्र|जा)[ .,:]{{1,3}}(?P<no>{_NO})?(?P<number>{_CHAIN})"
)
_CHAINED = regex.compile(rf"(?i){_START}{_CHAIN}")
_SPACED = regex.compile(
    rf"{_START}(?P<word>{_L}{{2,8}})[ -](?:19|20)\d\d(?:[/-](?!20\d\d)\d{{1,4}}| 0\d{{1,3}})"
    rf"(?![\d/-]| ?{_UNIT})"
)
# Too plain to be sure of: it may be a number, a form or a variety of seed. Typed in small letters or with no
# hyphen, it must not be a year or an amount.
SHORT_CODE = regex.compile(
    r"\b(?|(?P<letters>\p{Lu}{2,8})[-/](?P<figures>\d{2,6})"
    r"|(?!(?i:rs|inr|no|upto)(?![a-z]))(?P<letters>[A-Z]{2,5}|[A-Za-z]{2,5}(?! ))[ /-]?"
    r"(?P<figures>(?!(?:19|20)\d\d\b|\d+00\b)\d{3,6}))\b"
)
_WEB_ADDRESS = regex.compile(r"(?i)(?:https?://|www\.)\S+")
_NUMBERED_BY_SERIAL = ("circular", "notification", "परिपत्रक", "परिपत्र")
_MAX_CODES = 8
_MAX_TYPED_CODE_LETTERS = 4


@dataclass(frozen=True, slots=True)
class Reference:
    start: int
    end: int
    text: str


def find_references(text: str) -> list[Reference]:
    """The reference numbers in a text, in order. Dates, years, amounts, doses and grades are none."""
    plain = _WEB_ADDRESS.sub(lambda address: "\0" * len(address[0]), ascii_digits(text))
    spans: list[tuple[int, int]] = []
    for finder in (_sure_spans, _filed_spans, _labelled_spans, _chained_spans):
        found = finder(plain)
        spans += found
        plain = _blanked(plain, found)
        if finder is _filed_spans:
            dates = [date for date in find_dates(plain) if _stands_apart(plain, date.start)]
            plain = _blanked(plain, [(date.start, date.end) for date in dates])
    return [Reference(start, end, text[start:end]) for start, end in sorted(spans)]


def reference_parts(text: str) -> tuple[str, ...]:
    """The canonical parts of any text: "RBI/2024-2025/096" and "rbi 2024-25 96" have the same ones."""
    return parts_of(text)


def same_number(typed: str, owned: str) -> bool:
    """Whether `typed` is the number `owned`, whole or by a run of its parts that is distinctive."""
    wanted, parts = parts_of(typed), parts_of(owned)
    # Before a number that opens with a figure, a word set apart is the question's and not a code.
    if _opens_with_figure(parts) and regex.match(rf"{_L}+ \d", typed) and not _opens_with_figure(wanted):
        wanted = wanted[1:]
    if not wanted or same_parts(wanted, parts):
        return bool(wanted)
    return any(
        _is_distinctive(wanted, parts[:start], parts[start + len(wanted) :])
        for start in _starts_of(wanted, parts)
    )


def names_number(question: str, owned: str) -> bool:
    """Whether a question names the number `owned`, even in a spacing that `find_references` cannot spot."""
    if typed := find_references(question):
        if any(same_number(reference.text, owned) for reference in typed):
            return True
        question = _blanked(question, [(reference.start, reference.end) for reference in typed])
    parts, asked = parts_of(owned), parts_of(question)
    if len(parts) < 3 or all(part.isdigit() for part in parts):
        return False
    rests = (asked[start + len(parts) :] for start in _starts_of(parts, asked))
    return any(not _opens_with_figure(rest) for rest in rests)


def _opens_with_figure(parts: tuple[str, ...]) -> bool:
    return bool(parts) and parts[0].isdigit()


def _starts_of(run: tuple[str, ...], parts: tuple[str, ...]) -> list[int]:
    return [
        start
        for start in range(len(parts) - len(run) + 1)
        if same_parts(run, parts[start : start + len(run)])
    ]


def _is_distinctive(run: tuple[str, ...], before: tuple[str, ...], after: tuple[str, ...]) -> bool:
    """Whether a run of a number's parts identifies it without those before and after."""
    if CASE in run[:-1]:
        return True
    # The file number and year alone fit many circulars. Only a lettered desk may be left off the end.
    whole = not any(map(str.isdigit, before)) and not _opens_with_figure(after)
    return (
        whole
        and len(run) > 2
        and _count_figures(" ".join(run)) >= 2
        and (not after or any(map(is_year, run)))
    )


def _blanked(text: str, spans: list[tuple[int, int]]) -> str:
    """Overwrites the spans so that no later pattern matches them. Positions do not move."""
    if not spans:
        return text
    letters = list(text)
    for start, end in spans:
        letters[start:end] = "\0" * (end - start)
    return "".join(letters)


def _stands_apart(text: str, start: int) -> bool:
    """Whether what starts here is not joined to a number before it by a slash or a hyphen."""
    return not text[max(0, start - 2) : start].rstrip().endswith(("/", "-")) or ":" in text[start - 3 : start]


def _sure_spans(text: str) -> list[tuple[int, int]]:
    spans: list[tuple[int, int]] = []
    for shape in _SURE_NUMBERS:
        found = []
        for match in shape.finditer(text):
            word = match.groupdict().get("word")
            skipped = regex.match(r"\D*", match[0]) if word and not is_code(word) else None
            found.append((match.start() + (skipped.end() if skipped else 0), match.end()))
        spans += found
        text = _blanked(text, found)
    return spans


def _filed_spans(text: str) -> list[tuple[int, int]]:
    spans = []
    for match in _FILED.finditer(text):
        start = boundary = match.start()
        for _ in range(_MAX_CODES):
            code = _CODE_BEFORE.search(text, max(0, boundary - 20), boundary)
            if not code or not (
                is_code(code["word"]) or code["word"].lower() == "no" or len(code["word"]) == 1
            ):
                break
            # Words of the question must not pass for codes, and those that can be told apart are short.
            if (
                code["word"].islower()
                and code[0].endswith(" ")
                and len(code["word"]) > _MAX_TYPED_CODE_LETTERS
            ):
                break
            # Once the codes are joined by stops or printed in capitals, a plain word is the sentence's.
            plain = code[0].endswith(" ") and "." not in code[0] and not code["word"].isupper()
            if plain and regex.search(r"[A-Z]|[a-z]\.[a-z]", text[start : match.start()]):
                break
            boundary = code.start()
            if code["word"].lower() != "no":
                start = code.start("word")
        spans.append((start, match.end()))
    return spans


def _labelled_spans(text: str) -> list[tuple[int, int]]:
    spans: list[tuple[int, int]] = []
    for match in _LABELLED.finditer(text, overlapped=True):
        number = match["number"]
        if spans and match.start() < spans[-1][1]:
            continue
        if number.isdigit():
            if match["no"] and match["label"].lower() in _NUMBERED_BY_SERIAL:
                spans.append(match.span())
        elif (
            _count_figures(number) >= 2
            and regex.search(r"[/-]", number)
            and (match["no"] or _has_year(number))
        ):
            spans.append(match.span("number") if regex.search(_L, number) else match.span())
    return spans


def _chained_spans(text: str) -> list[tuple[int, int]]:
    spans = [match.span() for match in _CHAINED.finditer(text) if _is_chained_number(match[0])]
    spaced = _SPACED.finditer(_blanked(text, spans))
    return spans + [
        match.span() for match in spaced if is_code(match["word"]) and _count_figures(match[0]) >= 2
    ]


def _is_chained_number(chain: str) -> bool:
    if "/" not in chain or _count_figures(chain) < 2:
        return False
    codes = [word for word in regex.findall(rf"{_L}{{2,}}", chain) if is_code(word)]
    return bool(codes) and (_has_year(chain) or (chain.count("/") >= 2 and chain.startswith(codes[0])))


def _has_year(text: str) -> bool:
    return any(is_year(part) for part in parts_of(text))


def _count_figures(text: str) -> int:
    """How many figures a text holds, counting a span of years such as 2024-25 as one."""
    figures = [part for part in parts_of(text) if part.isdigit()]
    spans = sum(is_year(a) and int(b) == (int(a) + 1) % 100 for a, b in pairwise(figures))
    return len(figures) - spans
