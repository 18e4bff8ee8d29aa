"""Finds the passages that an amendment changes, and for each the later text that must go with it."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence

import regex

from index.language.folding import ascii_digits
from index.language.tokens import terms, words
from index.reading import Passage

_QUOTED = regex.compile(r"[“\"‘]([^“”\"‘’]{6,})[”\"’]")
_NEW_WORDS = regex.compile(r"(?i)(?:\bread(?: as)?|\bby|\bnamely|\bfollows|ऐवजी|यानंतर)\W*$")
_PARAGRAPH = regex.compile(
    r"(?i)(?:\b(?:para(?:graph)?|clause|item)s?\.?(?: no\.?)?|परिच्छेद|मुद्दा|अनुक्रमांक|अट)(?: ?क्र(?:मांक|\.)?)? ?"
    r"(?P<number>\d{1,3}(?:\.\d{1,2})*)(?P<of_annex> of (?:annex|appendix))?"
)
_CHANGING = regex.compile(
    r"(?i)amend|modif|revis|substitut|insert|replac|correct|\bread\b|सुधार|बदल|वाचाव|ऐवजी"
    r"|(?P<removal>delet|omit|repeal|super[sc]ede|withdraw|cancel|वगळ|रद्द|अधिक्रमित)"
)
_NUMBERED = regex.compile(r"(?m)(?:^|› )[“\"(]?(\d{1,3}(?:\.\d{1,2})*)(?:[.)]|(?<=\.\d+)| (?=\p{Lu}))(?!\d)")
_CLAUSE = regex.compile(r"\(([a-z]|[ivx]{1,5})\)|\b([IVX]{1,5})\b")
_INSTEAD = regex.compile(r"(?m)(?:^|› |[”\"] ?)(?:या ?)?ऐवजी(?:$| ›| [“\"])")
_FORMALITY = regex.compile(r"(?i)please refer|acknowledge receipt|संकेतस्थळावर|(?:^|› )(?:वाचा|संदर्भ)$")
# Cosines of weighted terms. The first needs no other evidence; the second chooses within a named paragraph.
_CLEARLY_ALIKE = 0.45
_RELATED = 0.2
# Words that stand in more passages than this do not say which one is meant.
_MAX_PLACES = 3
_MAX_PARAGRAPH_PASSAGES = 30
_MAX_LATER_PASSAGES = 2

Vector = dict[str, float]


def changed_passages(
    later: Sequence[Passage], earlier: Sequence[Passage], entries: Collection[int] = ()
) -> dict[int, list[int]]:
    """Maps each changed passage in `earlier` to those in `later` that change it, the closest first.

    Passages are given by position. `entries` are rows of a repeal list, when those are all that `later` says
    about `earlier`.
    """
    matcher = _PassageMatcher(later, earlier)
    obsolete = obsolete_quotations(later)
    scores: dict[int, dict[int, float]] = defaultdict(dict)
    for position in entries or [position for position, passage in enumerate(later) if _is_substance(passage)]:
        found = list(matcher.by_paragraph(position, removal=bool(entries)))
        if not entries:
            found += [*matcher.by_quotation(position), *matcher.by_likeness(position)]
        for old, new in found:
            scores[old][obsolete.get(new, new)] = matcher.alike(new).get(old, 0)
    return {
        old: sorted(new, key=lambda position: -new[position])[:_MAX_LATER_PASSAGES]
        for old, new in sorted(scores.items())
    }


def obsolete_quotations(passages: Sequence[Passage]) -> dict[int, int]:
    """Maps each passage in which a corrigendum reprints old text to the passage with the new text."""
    if not any(_INSTEAD.search(f"{passage.context}\n{passage.text}") for passage in passages):
        return {}
    found: dict[int, int] = {}
    said = [set(words(passage.text)) for passage in passages]
    for old, passage in enumerate(passages):
        for new in range(old + 1, min(len(passages), old + _MAX_PARAGRAPH_PASSAGES)):
            alike = said[old] != said[new] and len(said[old] & said[new]) >= _CLEARLY_ALIKE * len(said[old])
            if alike and old not in found.values() and _restates(passage, passages[new], new - old):
                found.setdefault(old, new)
    return found


def _restates(old: Passage, new: Passage, distance: int) -> bool:
    if old.kind == "row":
        return bool(old.cells and new.cells) and old.cells[0].text == new.cells[0].text
    between = f"{old.text[-12:]}\n{new.context}\n{new.text[:12]}"
    return distance == 1 and bool(_INSTEAD.search(between)) and not _INSTEAD.search(old.context)


def _is_substance(passage: Passage) -> bool:
    brief = (
        "\n" not in passage.text and not _PARAGRAPH.search(passage.text) and not _QUOTED.search(passage.text)
    )
    formal = _FORMALITY.search(passage.context) or (
        brief
        and _FORMALITY.search(passage.text)
        and len(regex.findall(r"[a-z]{3}\. [A-Z]", passage.text)) < 1
    )
    return passage.part == "body" and not formal


class _PassageMatcher:
    """Matches an amendment's passages with the earlier document's: by number, quotation or likeness."""

    def __init__(self, later: Sequence[Passage], earlier: Sequence[Passage]) -> None:
        self._later, self._earlier = later, earlier
        self._plain = [f" {' '.join(words(passage.text))} " for passage in earlier]
        counted = [set(terms(passage.text)) for passage in earlier]
        self._frequency = Counter(term for passage in counted for term in passage)
        self._postings: dict[str, list[tuple[int, float]]] = defaultdict(list)
        for position, passage in enumerate(counted):
            if _is_substance(earlier[position]):
                for term, weight in self._vector(passage).items():
                    self._postings[term].append((position, weight))
        self._alike: dict[int, dict[int, float]] = {}

    def alike(self, position: int) -> dict[int, float]:
        if position not in self._alike:
            scores: dict[int, float] = defaultdict(float)
            for term, weight in self._vector(set(terms(self._later[position].text))).items():
                for old, its_weight in self._postings.get(term, ()):
                    scores[old] += weight * its_weight
            self._alike[position] = dict(scores)
        return self._alike[position]

    def by_likeness(self, position: int) -> Iterator[tuple[int, int]]:
        scores = self.alike(position)
        best = max(scores.values(), default=0)
        said = f" {' '.join(words(self._later[position].text))} "
        if best >= _CLEARLY_ALIKE and said not in self._plain:
            yield from ((old, position) for old, score in scores.items() if score >= 0.9 * best)

    def by_quotation(self, position: int) -> Iterator[tuple[int, int]]:
        text = self._later[position].text
        if not _CHANGING.search(text):
            return
        for quoted in _QUOTED.finditer(text):
            if not _NEW_WORDS.search(text, max(0, quoted.start() - 20), quoted.start()):
                said = f" {' '.join(words(quoted[1]))} "
                places = [old for old, plain in enumerate(self._plain) if said in plain]
                if len(places) <= _MAX_PLACES:
                    yield from ((old, position) for old in places if self._earlier[old].part != "heading")

    def by_paragraph(self, position: int, *, removal: bool) -> Iterator[tuple[int, int]]:
        for line in ascii_digits(self._later[position].text).split("\n"):
            changes = list(_CHANGING.finditer(line))
            removed = removal or any(change["removal"] for change in changes)
            for named in _PARAGRAPH.finditer(line) if changes or removal else ():
                if not named["of_annex"]:
                    clauses = {a or b for a, b in _CLAUSE.findall(line, named.end())}
                    yield from self._in_paragraph(position, named["number"], clauses, removed=removed)

    def _in_paragraph(
        self, position: int, number: str, clauses: set[str], *, removed: bool
    ) -> Iterator[tuple[int, int]]:
        block = [position] if removed else self._new_text(position, number)

        def closest(old: int) -> tuple[float, int]:
            return max((self.alike(new).get(old, 0), new) for new in block)

        paragraphs = list(_paragraphs(self._earlier, number))
        if not paragraphs:
            return
        # Annexes and lists use the same numbers again.
        span = max(paragraphs, key=lambda span: round(max(closest(old)[0] for old in span) / _RELATED - 0.5))
        marks = "|".join(clauses)
        marked = [
            old
            for old in span
            if marks and regex.search(rf"(?m)^\(?(?:{marks})[.)]", self._earlier[old].text)
        ]
        related = [old for old in span if closest(old)[0] >= _RELATED]
        for old in marked or (span if removed else related or span[:1]):
            score, new = closest(old)
            yield old, new if score >= _RELATED else block[min(1, len(block) - 1)]

    def _new_text(self, position: int, number: str) -> list[int]:
        """The instruction, and what follows it up to the amendment's next paragraph."""
        block = [position]
        if self._later[position].text.rstrip(" -–").endswith((":", "follows.", "under.", "येत आहे.")):
            for new in range(position + 1, min(len(self._later), position + _MAX_PARAGRAPH_PASSAGES)):
                begins = _NUMBERED.match(ascii_digits(self._later[new].text))
                if begins and not _within(begins[1], number):
                    break
                block.append(new)
        return block

    def _vector(self, held: set[str]) -> Vector:
        # Figures are what changes, so they neither make nor spoil a likeness.
        size = len(self._earlier) + 1
        weights = {t: math.log(1 + size / max(1, self._frequency[t])) for t in held if not t[0].isdigit()}
        length = math.hypot(*weights.values())
        return {term: weight / length for term, weight in weights.items()}


def _paragraphs(passages: Sequence[Passage], number: str) -> Iterator[list[int]]:
    """Each run of passages that a paragraph with this number may be."""
    span: list[int] = []
    for position, passage in enumerate(passages):
        own = _NUMBERED.findall(ascii_digits(passage.text)) if passage.kind == "prose" else []
        inherited = _NUMBERED.findall(ascii_digits(passage.context))
        inside = any(_within(found, number) for found in own + inherited)
        follows = bool(span) and not own and passage.context.startswith(passages[span[0]].context)
        if passage.part == "body" and (inside or (follows and len(span) < _MAX_PARAGRAPH_PASSAGES)):
            span.append(position)
        elif span:
            yield span
            span = []
    if span:
        yield span


def _within(found: str, number: str) -> bool:
    return found == number or found.startswith(f"{number}.")
