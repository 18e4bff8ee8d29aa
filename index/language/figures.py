"""The kinds of figure that a question can ask for, and a passage can hold."""

from typing import Literal

import regex

from index.language.dates import find_dates
from index.language.folding import fold
from index.language.tokens import words

Figure = Literal["number", "money", "share", "period", "date", "phone"]


def folded_pattern(source: str) -> regex.Pattern[str]:
    """Compiles a pattern that is written in the usual spelling, to be matched against folded text."""
    return regex.compile(regex.sub(r"[^\x00-\x7f]+", lambda letters: fold(letters[0]), source))


_COUNT = (
    r"(?:\d|\b(?:one|two|three|four|five|six|seven|eight|nine|ten|twelve|fifteen|twenty|thirty|sixty|ninety|hundred"
    r"|एक|दोन|दो|तीन|चार|पाच|पांच|सहा|छह|सात|आठ|नऊ|दहा|दस|बारा|पंधरा|वीस|तीस)\b)"
)
_SPAN = r"(?:hour|day|week|month|year|तास|दिवस|आठवड|महिन|वर्ष|घंट|दिन(?!ांक)|सप्ताह|माह|साल)"
_HELD: dict[Figure, regex.Pattern[str]] = {
    # A paragraph's own number, or a year, is not the number that anyone asks for.
    "number": folded_pattern(rf"(?<!^\W?[\d.]*|\n\W?[\d.]*|\d)(?!(?:19|20)\d\d\b){_COUNT}"),
    "money": folded_pattern(
        r"(?:₹|\brs\b|rupees|\binr|\busd|रु\b|रुपय|रुपए)\W{0,3}\w|\d ?(?:lakh|crore|लाख|लक्ष|कोटी|करोड|रुप|/-)"
    ),
    "phone": folded_pattern(r"\d(?:[ -]?\d){7}|(?:toll|helpline|टोल|हेल्पलाईन)\D{0,30}\d{3}"),
    "share": folded_pattern(rf"{_COUNT}\)? ?(?:%|per ?cent|टक्क|प्रतिशत)"),
    "period": folded_pattern(rf"{_COUNT}\)?[ -]?(?:\w+ )?{_SPAN}"),
}
_NUMBER = r"(?<![\d.,])(?P<number>\d+(?:, ?\d{2,3})*(?:\.\d+)?)"
_STATED = {
    "money": folded_pattern(
        rf"(?:₹|\brs|रु|रुपये)[. ]{{0,3}}(?P<number>\d+(?:,\d{{2,3}})*(?:\.\d+)?)"
        rf"|{_NUMBER} ?(?:lakh|crore|लाख|कोटी)"
    ),
    "share": folded_pattern(rf"{_NUMBER} ?(?:%|per ?cent|टक्क|प्रतिशत)"),
    "period": folded_pattern(rf"{_NUMBER} ?{_SPAN}"),
}
_ASKED: dict[Figure, regex.Pattern[str]] = {
    "phone": folded_pattern(
        r"(?:help ?line|contact|toll.?free|हेल्पलाईन|संपर्क|टोल फ्री) ?(?:no\b|number|नंबर|क्रमांक)"
    ),
    "date": folded_pattern(
        r"last date|(?:what|which|due) date|deadline|(?:by|till|until|from) when|कधीपर्यंत|तारीख|तारखे|कब तक"
    ),
    "period": folded_pattern(
        rf"how (?:long|often|soon)|(?:how many|किती|कितन\w+) (?:\w+ )?(?:{_SPAN}|काळ|वेळ|समय)"
        r"|time limit|frequency|periodicity|tenure|tenor|\bperiod\b|validity|कालावधी|अवधि"
    ),
    "share": folded_pattern(r"%|percent|per cent|\brate\b|टक्के|प्रतिशत|व्याजदर|\bदर\b"),
    "money": folded_pattern(
        r"amount|penalty|\bfee|\bcost|commission\b|\brent\b|salary|honorarium|मानधन|पगार|शुल्क|"
        r"रक्कम|रकम|पैस|रुपय|निधी|अनुदान|खर्च|दंड|राशि"
    ),
    "number": folded_pattern(
        r"how (?:much|many)|\blimit|\btarget|ceiling|\bcap\b|"
        r"\bmax|\bmin(?:imum)?\b|up ?to what|किती|कितन|मर्यादा|सीमा"
    ),
}


def figure_asked(question: str) -> Figure | None:
    """The kind of figure that a question asks for, if any."""
    folded = fold(question)
    asked = [figure for figure, pattern in _ASKED.items() if pattern.search(folded)]
    # "Who gets the grant?" speaks of money without asking for a sum.
    return None if not asked or (asked == ["money"] and not folded.isascii()) else asked[0]


def holds_figure(text: str, figure: Figure) -> bool:
    """Whether a text holds a figure of this kind."""
    return bool(find_dates(text) if figure == "date" else _HELD[figure].search(fold(text)))


def figures_in(text: str) -> frozenset[str]:
    """The sums, shares and periods of a text, in a form that is the same in either script."""
    return frozenset(
        f"{words(match['number'])[0]} {kind}"
        for kind, pattern in _STATED.items()
        for match in pattern.finditer(fold(text))
    )
