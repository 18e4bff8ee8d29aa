"""Sums, periods and plain numbers, and the ranges of them that a rule's slabs are for."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise

import regex

from index.language.figures import folded_pattern
from index.language.folding import fold
from index.language.tokens import words


def _folded(values: dict[str, float]) -> dict[str, float]:
    return {fold(word): value for spellings, value in values.items() for word in spellings.split()}


_COUNTS = _folded(
    {"one एक": 1, "दीड डेढ़": 1.5, "two दोन दो": 2, "अडीच ढाई": 2.5, "three तीन": 3, "four चार": 4}
    | {"five पाच पांच": 5, "six सहा छह": 6, "seven सात": 7, "eight आठ": 8, "nine नऊ नौ": 9, "ten दहा दस": 10}
    | {"twelve बारा बारह": 12, "fifteen पंधरा पंद्रह": 15, "eighteen अठरा अठारह": 18, "twenty वीस बीस": 20}
    | {"पंचवीस पच्चीस": 25, "thirty तीस": 30, "forty चाळीस चालीस": 40, "पंचेचाळीस पैंतालीस": 45}
    | {"fifty पन्नास पचास": 50, "sixty साठ": 60, "seventy सत्तर": 70, "eighty ऐंशी अस्सी": 80}
    | {"ninety नव्वद नब्बे": 90}
)
_TIMES = _folded({"thousand हजार": 1e3, "lakh lac लाख लक्ष": 1e5, "crore cr कोटी कोट्य करोड": 1e7})
# Twelve months must make a year exactly.
_DAYS = _folded({"day दिवस दिन": 1, "month महिन महीन माह": 365 / 12, "year yr वर्ष साल": 365})

_FIGURE = r"(?<![\d,/]|\d\.|[a-qt-z])(?P<figure>\d++(?:,\d{2,3})*+(?:\.\d+)?+)(?![./]\d| ?%)"
# The "five" of "twenty five" is no count by itself.
_TENS = r"(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred(?: and)?|सौ|शे"
_COUNT = rf"(?<!(?:{_TENS})[ -])\b(?P<count>{'|'.join(_COUNTS)})\b"
_AMOUNT = folded_pattern(
    rf"(?:(?:₹|\brs|\bरु|\bरुपये)[. ]*)?(?:{_FIGURE}|{_COUNT})(?:/-?)?"
    rf"(?: ?(?P<times>{'|'.join(_TIMES)})(?:s?\b|(?<![a-z])\w*))?"
    rf"(?: ?(?P<days>{'|'.join(_DAYS)})(?!ांक)\w*)?"
)
_FLOOR_BEFORE = folded_pattern(r"(?:above|(?<!not )(?:more than|exceeding)|beyond|\bover|>) ?$")
_FLOOR_AFTER = folded_pattern(r"(?<=पेक्षा|वरील)(?! कमी)| ?(?:पेक्षा|से) (?:जास्त|अधिक|ऊपर|ज्यादा)")
_FROM_AFTER = folded_pattern(r" ?(?:and|&|or) (?:above|more|over)")
_UP_TO_BEFORE = folded_pattern(r"(?:up ?to|not exceeding|not more than|≤) ?$")
_UP_TO_AFTER = folded_pattern(r"(?<=पर्यंत\w*)| (?:पर्यंत|तक)| ?(?:and|&|or) (?:below|less)")
_UNDER_BEFORE = folded_pattern(r"(?:below|less than|<) ?$")
_TO = folded_pattern(r" ?(?:-|(?:up ?)?to|ते|से) ?")
_YEAR = folded_pattern(
    r"(?<!(?:₹|rs|रु)[. ]*|[\d,]|\d[./])(?:19|20)\d\d(?: ?- ?(?:20)?\d\d)?(?![\d,]| ?(?:rs|rupee|रुप))"
)
# 90 days pass for 3 months.
_ROUNDED = 0.02
# Between a floor and its ceiling, as in "above 4 lakh and up to 7 lakh".
_MAX_JOINING_LETTERS = 32
_MAX_LOOK_BACK_CHARACTERS = 16


@dataclass(frozen=True)
class Amount:
    # In days for a period.
    value: float
    period: bool
    # The folded words that spell it.
    said: tuple[str, ...] = field(default=(), compare=False)


@dataclass(frozen=True)
class Range:
    """Both ends are within it."""

    low: float
    high: float
    period: bool

    def holds(self, amount: Amount) -> bool:
        return amount.period == self.period and self.low <= amount.value <= self.high


def amounts_in(text: str) -> list[Amount]:
    """A year is none, and a count in words is one only with a unit."""
    return [_amount(match, match) for match in _matches(_YEAR.sub("", fold(text)))]


def lone_period(text: str) -> list[Range]:
    """The range of just that period, if the text is one and nothing else."""
    match = _AMOUNT.fullmatch(fold(text).strip())
    days = [_amount(match, match).value] if match and match["days"] else []
    return [Range(value * (1 - _ROUNDED), value * (1 + _ROUNDED), period=True) for value in days]


@lru_cache(20_000)
def ranges_in(text: str) -> tuple[Range, ...]:
    """Such as "46 to 90 days", "above ₹ 4 lakh and up to ₹ 7.5 lakh" and "800 & above"."""
    folded = fold(text)
    found, ranges, paired = _matches(folded), [], None
    for match, following in pairwise([*found, None]):
        if match and match is not paired:
            if following and (both := _between(match, following)):
                ranges.append(both)
                paired = following
            else:
                ranges += _open_ended(match)
    return tuple(ranges)


def _matches(folded: str) -> list[regex.Match[str]]:
    return [match for match in _AMOUNT.finditer(folded) if match["figure"] or match["times"] or match["days"]]


def _amount(match: regex.Match[str], units: regex.Match[str]) -> Amount:
    scale = _TIMES.get(units["times"], 1) * _DAYS.get(units["days"], 1)
    return Amount(round(_number(match) * scale, 2), bool(units["days"]), tuple(words(match[0])))


def _number(match: regex.Match[str]) -> float:
    return _COUNTS[match["count"]] if match["count"] else float(match["figure"].replace(",", ""))


def _between(first: regex.Match[str], second: regex.Match[str]) -> Range | None:
    joining = first.string[first.end() : second.start()]
    bare = not (first["times"] or first["days"]) and _number(first) < _number(second)
    low, high = _amount(first, second if bare else first), _amount(second, second)
    floor, ceiling = _floor(first, low), _ceiling(second, high)
    bounded = ceiling is not None and len(joining) <= _MAX_JOINING_LETTERS and not {"|", "\n"} & {*joining}
    bounded = bounded and (floor is not None or bool(_TO.match(joining)))
    # 2024-25 is no range, but "799 to 751" is.
    plain = _TO.fullmatch(joining) and ("-" not in joining or low.value < high.value)
    if low.period != high.period or not (bounded or plain):
        return None
    ends = sorted((low.value if floor is None else floor, high.value if ceiling is None else ceiling))
    return Range(ends[0], ends[1], low.period)


def _open_ended(match: regex.Match[str]) -> Iterator[Range]:
    amount = _amount(match, match)
    if (floor := _floor(match, amount)) is not None:
        yield Range(floor, math.inf, amount.period)
    elif (ceiling := _ceiling(match, amount)) is not None:
        yield Range(0, ceiling, amount.period)


def _floor(match: regex.Match[str], amount: Amount) -> float | None:
    if _before(_FLOOR_BEFORE, match) or _FLOOR_AFTER.match(match.string, match.end()):
        return math.nextafter(amount.value, math.inf)
    return amount.value if _FROM_AFTER.match(match.string, match.end()) else None


def _ceiling(match: regex.Match[str], amount: Amount) -> float | None:
    if _before(_UP_TO_BEFORE, match) or _UP_TO_AFTER.match(match.string, match.end()):
        return amount.value
    return math.nextafter(amount.value, 0) if _before(_UNDER_BEFORE, match) else None


def _before(words: regex.Pattern[str], match: regex.Match[str]) -> bool:
    start = max(0, match.start() - _MAX_LOOK_BACK_CHARACTERS)
    return words.search(match.string, start, match.start()) is not None
