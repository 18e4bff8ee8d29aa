"""Works out which passages a withdrawal of a page, a passage or a product affects."""

from collections.abc import Sequence
from itertools import pairwise

from index.catalogue.passages import StoredPassage
from index.language.product_names import NameIndex, ProductUse
from index.language.sentences import sentence_spans
from index.language.tokens import stemmed_word_list, terms, words
from index.reading import Passage
from ingest.links.bans import only_forbids

# Shares of word pairs. Most of a passage marks the same text; less is enough for the best match there is.
_SAME_TEXT = 0.6
_BEST_MATCH = 0.3


class Advice:
    """Passages that give advice, ready to be searched for many products."""

    def __init__(self, passages: Sequence[StoredPassage]) -> None:
        self._passages = passages
        self._names = NameIndex((index, _own_words(stored.passage)) for index, stored in enumerate(passages))

    def recommending(self, use: ProductUse) -> list[StoredPassage]:
        """The passages that advise this product, on a crop that the use covers."""
        candidates = (self._passages[index] for index in sorted(self._names.candidates(use.product)))
        return [stored for stored in candidates if _names(stored.passage, use) and _on_crop(stored, use)]


def on_page(passages: Sequence[StoredPassage], page: int) -> list[StoredPassage]:
    return [stored for stored in passages if stored.passage.page <= page <= stored.passage.last_page]


def same_text(wanted: StoredPassage, passages: Sequence[StoredPassage]) -> list[StoredPassage]:
    """Where a passage's words stand in another reading of its document, or in a copy."""
    source = wanted.passage
    near = [
        stored
        for stored in passages
        if stored.document.pages != wanted.document.pages
        or (stored.passage.page <= source.last_page and stored.passage.last_page >= source.page)
    ]
    same = [stored for stored in near if words(stored.passage.text) == words(source.text)]
    exact = [stored for stored in same if words(stored.passage.group_heading) == words(source.group_heading)]
    if exact:
        return exact
    shares = [(_share(source, stored.passage), stored) for stored in near]
    best = max((share for share, _ in shares), default=0)
    # The rows of one table are much alike, so only the closest is taken for a row.
    enough = best if source.kind == "row" else min(best, _SAME_TEXT)
    return [stored for share, stored in shares if share >= max(enough, _BEST_MATCH)]


def _share(one: Passage, other: Passage) -> float:
    """The share of word pairs that two passages have in common."""
    ours, theirs = _word_pairs(one), _word_pairs(other)
    both_rows = one.kind == other.kind == "row"
    return len(ours & theirs) / max(1, len(ours | theirs) if both_rows else min(len(ours), len(theirs)))


def _word_pairs(passage: Passage) -> set[tuple[str, str]]:
    return set(pairwise(["", *words(f"{passage.group_heading} {passage.text}")]))


def _own_words(passage: Passage) -> str:
    return f"{_subject(passage)}\n{passage.text}"


def _subject(passage: Passage) -> str:
    """A row's group heading, or else the heading just above. Headings further up may be long out of date."""
    return passage.group_heading or passage.context.rpartition(" › ")[2]


def _names(passage: Passage, use: ProductUse) -> bool:
    sentences = [passage.text[start:end] for start, end in sentence_spans(passage.text)]
    if passage.kind == "row":
        sentences = [passage.text]
    advising = [sentence for sentence in sentences if not only_forbids(sentence)]
    if passage.kind == "row" and not advising:
        return use.is_named_in(passage.group_heading)
    return bool(advising) and use.is_named_in(" ".join([_subject(passage), ".", *advising]))


def _on_crop(stored: StoredPassage, use: ProductUse) -> bool:
    """Whether advice is for a crop that the use covers.

    The nearest words that name a crop decide. Advice for no crop in particular may be followed on any.
    """
    passage = stored.passage
    if crops := [cell.text for cell in passage.cells if _holds_crops(cell.heading) and cell.text]:
        covered = use.covers_crops_of(" ".join(crops))
        return not use.crops if covered is None else covered
    for place in (passage.text, passage.context, stored.document.facts.title):
        covered = use.covers_crops_of(place)
        if covered is not None:
            return covered
    return True


def _holds_crops(heading: str) -> bool:
    said = set(terms(heading))
    return bool(said & stemmed_word_list("columns-crop")) and said.isdisjoint(terms("stage age days growth"))
