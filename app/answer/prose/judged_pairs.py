"""What the reranker is given to read, with cues on the words.

The model knows the office's terms less well than the glossary does, cannot tell a rare word from a common
one, and sees one passage at a time. So each word comes with what code knows of it: where the passage has
it, how much it counts, and whether it sets this passage apart from the others that were found.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

import regex

from app.answer.prose.coverage import Terms, terms_of
from app.answer.prose.features import is_name, is_trade_term, own_terms, title_terms
from app.answer.prose.slabs import amounts_asked, in_slab, is_for_other_slab
from app.answer.question.concepts import Concept
from app.answer.question.question import Question
from index.catalogue.passages import StoredPassage
from index.language.languages import script_of
from index.language.tokens import WORD, terms, words
from index.models.text_pair import CUES, CuedWord, TextPair
from index.search.searchable import for_reranker

# Marathi has joiners inside words.
_PRINTED_WORD = regex.compile(rf"(?:{WORD.pattern})(?:\p{{Cf}}[\p{{L}}\p{{M}}]*)*")
_ASKED, _SHOWN = 0, 1

_Characters = tuple[int, int]


def judged_texts(question: Question, source: StoredPassage) -> tuple[str, str]:
    """A question in the other script goes with its rendering, and an abbreviation with its long form."""
    script = script_of(source.passage.text)
    shown = "".join(for_reranker(source.document.file, source.document.facts, source.passage))
    spelt_out = (
        form
        for concept in question.concepts
        for form in concept.long_forms
        if form.lower() in shown.lower() and concept.label not in words(shown)
    )
    translated = [] if script == question.script else [question.rendering(script)]
    rendering = " ".join([*translated, *spelt_out]).strip()
    asked = f"{question.written} ({rendering})" if rendering else question.written
    return asked, shown


def judged_pair(
    question: Question,
    weights: Mapping[Concept, float],
    source: StoredPassage,
    found: Sequence[StoredPassage],
) -> TextPair:
    """`weights` are for the passage's script, and `found` are the passages that it is judged among."""
    asked, shown = judged_texts(question, source)
    others = [other for other in found if other.id != source.id]
    cued = (
        *_question_words(asked, _concept_cues(question, weights, source, others)),
        *_passage_words(shown, weights, source, others),
    )
    return TextPair(asked, shown, cued)


def _concept_cues(
    question: Question, weights: Mapping[Concept, float], source: StoredPassage, others: list[StoredPassage]
) -> Iterator[tuple[Concept, dict[str, float]]]:
    script, amounts = script_of(source.passage.text), amounts_asked(question.written)
    parts = (terms_of(source.passage.text), terms_of(source.passage.context), title_terms(source))
    rest = [(own_terms(o), title_terms(o)) for o in others]
    beside = [other.document.id == source.document.id for other in others]
    slab = {"in_slab": in_slab(amounts, source), "off_slab": is_for_other_slab(amounts, source)}
    for concept, weight in weights.items():
        in_text, in_headings, in_title = (part.match(concept) for part in parts)
        present = max(in_text, in_headings, in_title)
        lacking = weight * (1 - present)
        elsewhere = [(text.match(concept), title.match(concept)) for text, title in rest]
        cues = {
            "weight": weight,
            "in_text": in_text,
            "in_headings": in_headings,
            "in_title": in_title,
            "lacking": lacking,
            "lacking_but_beside": lacking
            * max((text for (text, _), same in zip(elsewhere, beside, strict=True) if same), default=0),
            "lacking_but_a_title": lacking * max((title for _, title in elsewhere), default=0),
            "lacking_everywhere": lacking * (1 - max(map(max, elsewhere), default=0)),
            "lacking_name": lacking * is_name(concept),
            "lacking_term": lacking * is_trade_term(concept, script),
            "untranslated": (1 - present) * (not concept.can_be_said_in(script)),
            "tells_apart": present / (1 + sum(map(max, elsewhere))),
        }
        yield concept, cues | slab if concept.label[0].isdigit() else cues


def _question_words(asked: str, concepts: Iterator[tuple[Concept, dict[str, float]]]) -> Iterator[CuedWord]:
    text, spans = _placed(asked)
    for concept, cues in concepts:
        own = (at for term in terms(concept.label) for at in text.places.get(term, ()))
        for at in sorted({*text.where(concept), *own}):
            yield _cued(_ASKED, spans[at], cues)


def _passage_words(
    shown: str, weights: Mapping[Concept, float], source: StoredPassage, others: list[StoredPassage]
) -> Iterator[CuedWord]:
    text, spans = _placed(shown)
    title, headings, _ = for_reranker(source.document.file, source.document.facts, source.passage)
    asked = {at: weights[c] for c in sorted(weights, key=weights.__getitem__) for at in text.where(c)}
    halves = {at for concept in weights for part in concept.parts for at in text.where(part)}
    sharing = Counter(
        term
        for other in others
        if other.document.id == source.document.id
        for term in own_terms(other).places
    )
    for term, places in text.places.items():
        for at in places:
            in_title = spans[at][0] < len(title)
            own = 0 if in_title else 1 / (1 + sharing[term])
            unasked = own * (at not in asked and at not in halves and not term[0].isdigit())
            cues = {
                "asked": at in asked,
                "asked_weight": asked.get(at, 0),
                "half_asked": at in halves and at not in asked,
                "own": own,
                "own_unasked": unasked,
                "own_in_row": unasked * (source.passage.kind == "row"),
                "title": in_title,
                "heading": len(title) <= spans[at][0] < len(title) + len(headings),
            }
            yield _cued(_SHOWN, spans[at], cues)


def _cued(side: int, span: _Characters, cues: Mapping[str, float]) -> CuedWord:
    return CuedWord(side, *span, tuple([round(100 * cues[name]) if name in cues else 0 for name in CUES]))


@lru_cache(2_000)
def _placed(text: str) -> tuple[Terms, list[_Characters]]:
    """A text's terms, and the characters that each came from."""
    found = [(term, word.span()) for word in _PRINTED_WORD.finditer(text) for term in _word_terms(word[0])]
    return Terms(term for term, _ in found), [span for _, span in found]


_word_terms = lru_cache(50_000)(terms)
