"""How much of a question a piece of text speaks of."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache

from app.answer.question.concepts import Concept, Phrase
from index.language.tokens import terms

# All the words of a term, though not together, are most of it.
_SCATTERED = 0.8


class Terms:
    """A text's terms, and where each stands."""

    def __init__(self, in_order: Iterable[str]) -> None:
        self.places: dict[str, list[int]] = defaultdict(list)
        for at, term in enumerate(in_order):
            self.places[term].append(at)

    def starts(self, phrase: Phrase) -> list[int]:
        """Where the phrase begins, allowing one word between each two of its own."""
        if phrase[0] not in self.places or not all(term in self.places for term in phrase):
            return []
        starts = self.places[phrase[-1]]
        for term in reversed(phrase[:-1]):
            starts = [at for at in self.places[term] if at + 1 in starts or at + 2 in starts]
        return starts

    def match(self, concept: Concept) -> float:
        """From 0, for a text that does not speak of the concept, to 1."""
        if self.places.keys().isdisjoint(concept.opening_terms):
            return 0
        whole = max((belief for phrase, belief in concept.wordings.items() if self.starts(phrase)), default=0)
        if whole or not concept.parts:
            return whole
        return _SCATTERED * (sum(map(self.match, concept.parts)) / len(concept.parts)) ** 2

    def where(self, concept: Concept) -> set[int]:
        if self.places.keys().isdisjoint(concept.opening_terms):
            return set()
        return {
            at + step
            for phrase in concept.wordings
            for at in self.starts(phrase)
            for step in range(len(phrase))
        }


@lru_cache(20_000)
def terms_of(text: str) -> Terms:
    return Terms(terms(text))


def share(weights: Mapping[Concept, float], *texts: Terms) -> float:
    """The part of the concepts' weight that the texts cover between them."""
    covered = sum(weight * max(text.match(concept) for text in texts) for concept, weight in weights.items())
    return covered / total if (total := sum(weights.values())) else 0
