"""Reads a list of banned products, each entry on its own terms, and tells advice from a ban."""

from collections.abc import Iterator, Sequence

import regex

from index.language.crops import crop_names
from index.language.product_names import ProductUse
from index.language.products import formulations_in, without_formulation
from index.language.sentences import sentence_spans
from index.language.tokens import stemmed_word_list, terms
from index.reading import Passage

_PRODUCTS = regex.compile(
    r"(?i)(?:pest|insect|fung|herb|weed)icide|formulation|agro-?chemical|क[िी]ट[क]?नाश|क[िी]डनाश|तणनाश|बुरशीनाश"
)
_BANNED = r"\bbann?(?:ed)?\b|prohibited|refused registration|\bwithdrawn|(?<!\S)बंदी|प्रतिबंधित"
_BAN_HEADING = regex.compile(rf"(?i){_BANNED}|\brestricted\b")
_LIFTED = regex.compile(
    r"(?i)\b(?:not|no longer) (?:banned|prohibited)|\b(?:lifted|revoked|alternatives?|instead)\b|उठव|पर्याय"
)
_FORBIDS = regex.compile(
    rf"(?i){_BANNED}|\bnot (?:be |to be )?(?:permitted|allowed|used?|spray(?:ed)?|appl(?:y|ied)|recommended)"
    r"|\bnever (?:use|spray|apply)|(?:वापरू|फवारू|करू) न(?:ये|का)"
)
_RESERVED = regex.compile(r"(?i)\bonly (?:by|through)\b|\brestricted (?:for|to)\b")
_EXPORT_ALONE = regex.compile(
    r"(?i)(?:banned|prohibited) (?:only )?for export(?! and| ?,)|^\W*(?:the )?export of"
)
_EXCEPT = regex.compile(r"(?i)\b(?:except|other than)\b")
_ITEM = regex.compile(r"\(?(?:\d{1,3}|[a-z])[.)] +|[•–-] +")
_NAME_ENDS = regex.compile(r" ?[(\[:]| [–-] | (?:is|are|has|vide)\b")
_ADVICE = regex.compile(
    r"(?i)spray|drench|dusting|fumigat|\bdos(?:e|age)|\bbait|seed treat|\btreat (?:the )?seed|\bapply\b"
    r"|recommend(?:ed|s)?\b|(?<!\bthe )\buse\b(?! of)|\bcontrol|\bmix\b|effective against|application of"
    r"|@ ?\d|\d ?(?:ml|gm?|kg|lit(?:re|er)?s?|l)\b|% ?(?:w/[wv]|(?-i:[A-Z]{1,3})\b)"
    r"|\d ?(?-i:EC|SC|SL|WP|WG)\b"
    r"|फवार|वापर|मात्रा|आळवणी|धुरळ|बीजप्रक्रिया|मिसळ|शिफारस|मि\.? ?ली|ग्रॅम|छिड़?क|प्रयोग|उपयोग"
)
DOSE = regex.compile(r"(?i)@ ?\d|\d ?(?:(?:ml|gm?|kg)\b|मि\.? ?ली|ग्रॅम|ग्राम)")
_MAX_NAME_WORDS = 5


def ban_entries(title: str, passages: Sequence[Passage]) -> Iterator[tuple[int, ProductUse]]:
    """The entries of a ban list: each one's position in the reading, and what it forbids."""
    for position, passage in enumerate(passages):
        if _is_on_ban_list(title, passage) and not _EXPORT_ALONE.search(passage.context):
            for name, conditions in _entries(passage):
                yield from ((position, use) for use in _forbidden(name, conditions))


def may_advise(title: str, passage: Passage) -> bool:
    """Whether the passage would be a recommendation of any product that it names."""
    if _is_on_ban_list(title, passage):
        return False
    against_pest = any(set(terms(cell.heading)) & stemmed_word_list("columns-pest") for cell in passage.cells)
    return against_pest or bool(_ADVICE.search(f"{passage.context}\n{passage.text}"))


def only_forbids(sentence: str) -> bool:
    """Whether a sentence forbids a use and gives no dose."""
    return bool(_FORBIDS.search(sentence)) and not DOSE.search(sentence)


def _is_on_ban_list(title: str, passage: Passage) -> bool:
    above = f"{title}\n{passage.context}"
    if not (_BAN_HEADING.search(above) and _PRODUCTS.search(above)) or _LIFTED.search(above):
        return False
    dosed = any(regex.search(r"(?i)dos(?:e|age)|मात्रा", cell.heading) for cell in passage.cells)
    advised = passage.kind == "prose" and DOSE.search(passage.text)
    return passage.part == "body" and not dosed and not advised


def _entries(passage: Passage) -> Iterator[tuple[str, str]]:
    """Each product's name in a passage, with the conditions printed after it."""
    if passage.kind == "row":
        cells = [cell.text for cell in passage.cells if regex.search(r"[\p{L}\p{M}]{3}|\d-\p{L}", cell.text)]
        lines = [(cells[0], " ".join(cells[1:]))] if cells else []
    else:
        lines = [(line[item.end() :], "") for line in passage.text.split("\n") if (item := _ITEM.match(line))]
    for line, conditions in lines:
        name = _NAME_ENDS.split(line)[0].strip(" .*")
        if 0 < len(without_formulation(name).split()) <= _MAX_NAME_WORDS:
            yield name, f"{line[len(name) :]} {conditions}"


def _forbidden(name: str, conditions: str) -> Iterator[ProductUse]:
    product = without_formulation(name)
    sentences = [conditions[start:end] for start, end in sentence_spans(conditions)]
    rules = [sentence for sentence in sentences if _FORBIDS.search(sentence) or _RESERVED.search(sentence)]
    if not rules and not regex.search(r"(?i)\b(?:may be|shall|permitted|allowed|lifted)\b", conditions):
        yield ProductUse(product, formulations_in(name), crop_names(conditions))
    exceptions = ["".join(_EXCEPT.split(rule)[1:]) for rule in rules]
    spared = tuple(min(found.strengths) for text in exceptions for found in formulations_in(text))
    for rule in rules:
        if _EXPORT_ALONE.search(rule) or _LIFTED.search(rule):
            continue
        forbidden, *excepted = _EXCEPT.split(rule, maxsplit=1)
        formulations = formulations_in(f"{name} {forbidden}")
        if _FORBIDS.search(forbidden):
            yield ProductUse(
                product, formulations, crop_names(forbidden), crop_names("".join(excepted)), spared
            )
        else:
            yield ProductUse(product, formulations, except_strengths=spared)
