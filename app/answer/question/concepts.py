"""The things a question speaks of, each with every way that a passage might say it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from rapidfuzz.distance import OSA

from index.language import products
from index.language.abbreviations import with_stops
from index.language.dates import find_dates, spellings
from index.language.glossary import Entry, Glossary
from index.language.languages import Script
from index.language.sounds import sound_key, spoken_key
from index.language.tokens import is_common, is_verb, longest_first, stem, stemmed_word_list, terms, words
from index.search.lexicon import Lexicon

Phrase = tuple[str, ...]

# How far each kind of match is believed, against 1 for the asker's own word.
_TRANSLATION = 0.9
_SYNONYM = 0.8
_SOUND_ALIKE = 0.8
_LONGER_FORM = 0.6
_MENDED = 0.7
_INCIDENTAL, _EVERYDAY = 0.4, 0.75
_MAX_GUESSES = 4
_MIN_PREFIX = 4
_MIN_HALF = 3
_FEW_CONSONANTS, _MAX_SLIPS = 5, 2
# Passages that must use a word for it to pass as an ordinary one.
_FAMILIAR = 10


@dataclass(frozen=True, eq=False)
class Concept:
    said: tuple[str, ...]
    # The terms of each wording, and how far a match on it is believed.
    wordings: Mapping[Phrase, float]
    english: str
    devanagari: str
    entries: tuple[Entry, ...] = ()
    # The words of a term of several, each by itself: half a term is better than none.
    parts: tuple["Concept", ...] = ()
    # The glossary lacks the word, and the library hardly uses it: it may be a name.
    unfamiliar: bool = False
    # What the library's documents say that it is short for.
    long_forms: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        return " ".join(self.said)

    @cached_property
    def opening_terms(self) -> frozenset[str]:
        """A text with none of these does not speak of it."""
        own = (phrase[0] for phrase in self.wordings)
        return frozenset(own).union(*(part.opening_terms for part in self.parts))

    @cached_property
    def importance(self) -> float:
        """How much it matters, whatever its rarity, that a passage speaks of it."""
        if self.is_among("asking-talk") or (not self.entries and is_verb(self.said[0])):
            return _INCIDENTAL
        return _EVERYDAY if self.entries and self.entries == self.named("everyday") else 1

    def can_be_said_in(self, script: Script) -> bool:
        return any(term[0].isdigit() or term.isascii() == (script == "latin") for term, *_ in self.wordings)

    def is_among(self, talk: str) -> bool:
        """Whether some English wording of it uses only the words of the named list."""
        forms = (self.label, *(form for entry in self.entries for form in entry.english))
        return any((said := terms(form)) and stemmed_word_list(talk).issuperset(said) for form in forms)

    def named(self, kind: str) -> tuple[Entry, ...]:
        return tuple(entry for entry in self.entries if entry.kind == kind)


def with_days_whole(concepts: Sequence[Concept], text: str) -> tuple[Concept, ...]:
    """Makes one concept of each date in the text, so that "5 March 2025" finds 05/03/2025."""
    joined = list(concepts)
    for found in find_dates(text):
        said = tuple(words(text[found.start : found.end]))
        parts = tuple(concept for concept in joined if set(said).issuperset(concept.said))
        wordings = {tuple(terms(form)): 1.0 for form in (" ".join(said), *spellings(found.date))}
        in_figures = f"{found.date:%d/%m/%Y}"
        day = Concept(said, wordings, in_figures, in_figures, parts=parts)
        joined = [*(concept for concept in joined if concept not in parts), day]
    return tuple(joined)


class ConceptFinder:
    def __init__(self, glossary: Glossary, lexicon: Lexicon) -> None:
        self._glossary = glossary
        self._lexicon = lexicon

    def find(self, said: Sequence[str]) -> list[Concept]:
        mentions = {mention.start: mention for mention in self._glossary.find_in(said)}
        concepts: dict[object, Concept] = {}
        at = 0
        while at < len(said):
            end = mentions[at].end if at in mentions else at + 1
            if at in mentions or not is_common(said[at]):
                for concept in self._concepts(said[at:end]):
                    concepts.setdefault(concept.entries or concept.said, concept)
            at = end
        return list(concepts.values())

    def with_spelling(self, concept: Concept, typed: Mapping[str, str]) -> Concept:
        """A romanised word may be a name, which an English passage has just as it was typed."""
        word = typed.get(concept.label, concept.label)
        if word == concept.label or not (word.isascii() and self._lexicon.frequency(word)):
            return concept
        wordings = {**concept.wordings, (stem(word),): 1.0}
        return replace(concept, wordings=wordings, english=concept.english if concept.entries else word)

    def _concepts(self, run: Sequence[str]) -> list[Concept]:
        if entries := self._glossary.look_up(run):
            return [self._listed(tuple(run), entries)]
        word = run[0]
        if product := self._product(word):
            return [self._listed((word,), (product,))]
        if not self._lexicon.frequency(word) and (crop := products.misspelt_crop(word, self._glossary)):
            return [self._listed((word,), (crop,))]
        if entries := self._by_root(word):
            return [self._listed((word,), entries)]
        if not self._lexicon.frequency(word) and (halves := self._halves(word)):
            return [self._listed((half,), self._glossary.look_up([half])) for half in halves]
        return [self._unlisted(word)]

    def _product(self, word: str) -> Entry | None:
        """A product that the glossary spells otherwise, or that only the library's tables know."""
        name = self._lexicon.product_like(word)
        if self._lexicon.frequency(word) and name not in (word, stem(word)):
            return None
        entry = products.misspelt_product(word if word.isascii() else stem(word), self._glossary)
        entry = entry or (Entry(products.KIND, (name,)) if name else None)
        # A few consonants are shared by chance, as by Latur's लातूरहून and allethrin, so the vowels must
        # agree too.
        if entry and len(sound_key(stem(word))) <= _FEW_CONSONANTS:
            said = {spoken_key(word), spoken_key(stem(word))}
            slips = min(OSA.distance(key, spoken_key(form)) for key in said for form in entry.forms)
            return entry if slips <= _MAX_SLIPS else None
        return entry

    def _by_root(self, word: str) -> tuple[Entry, ...]:
        """A verb in a form that the glossary does not list, or a word with the emphatic च or ही."""
        if word.isascii():
            return ()
        roots = [word[: -len(ending)] for ending in longest_first("verb-endings") if word.endswith(ending)]
        forms = [root + ending for root in roots if len(root) > 1 for ending in ("णे", "णि", "ना", "")]
        forms += [word.removesuffix("च"), word.removesuffix("हि")]
        senses = (entries for form in forms if len(form) > 2 and (entries := self._glossary.look_up([form])))
        # Only a name can be got wrong dangerously, and no name is a verb.
        return tuple(
            entry for entry in next(senses, ()) if entry.kind not in ("crops", "pests", products.KIND)
        )

    def _listed(self, run: Phrase, entries: tuple[Entry, ...]) -> Concept:
        latin = run[0].isascii()
        wordings = {tuple(terms(" ".join(run))): 1.0}
        for form in (form for entry in entries for form in entry.forms):
            wordings.setdefault(tuple(terms(form)), _SYNONYM if form.isascii() == latin else _TRANSLATION)
        english = next((entry.english[0] for entry in entries if entry.english), "")
        for other in self._abbreviations(run if latin else english.lower().split()):
            wordings.setdefault(tuple(terms(other)), _TRANSLATION)
        for short in (form for entry in entries for form in entry.english if not form[1:].islower()):
            wordings = dict.fromkeys(self._with_stops(short.lower()), _TRANSLATION) | wordings
        if len(run) > 1:
            wordings.setdefault((stem("".join(run)),), 1.0)
        for spelling in self._other_spellings(entries):
            wordings.setdefault((spelling,), _TRANSLATION)
        wordings.pop((), None)
        telling = [word for word in run if not is_common(word)]
        native = next((form for entry in entries for form in (*entry.marathi, *entry.hindi)), "")
        return Concept(
            run,
            wordings,
            english=" ".join(run) if latin else english,
            devanagari=native if latin and not run[0].isdigit() else " ".join(run),
            entries=entries,
            parts=tuple(part for word in telling for part in self._concepts([word])) if len(run) > 1 else (),
            long_forms=tuple(self._abbreviations(run)) if latin and len(run) == 1 else (),
        )

    def _other_spellings(self, entries: Sequence[Entry]) -> Iterator[str]:
        """Each writer spells a product in Devanagari another way. One that may be another product is left."""
        for entry in (entry for entry in entries if entry.kind == products.KIND and entry.english):
            alike = self._lexicon.sounding_like(entry.english[0].lower())[:_MAX_GUESSES]
            yield from (term for term in alike if products.misspelt_product(term, self._glossary) == entry)

    def _unlisted(self, word: str) -> Concept:
        wordings: dict[Phrase, float] = {(stem(word),): 1.0}
        if word[0].isdigit():
            return Concept((word,), wordings, word, word)
        alike = self._lexicon.sounding_like(word if word.isascii() else stem(word))[:_MAX_GUESSES]
        for phrase, belief in self._guesses(word, alike):
            wordings.setdefault(phrase, belief)
        other = alike[0] if alike else ""
        english, devanagari = (word, other or word) if word.isascii() else (other, word)
        unfamiliar = self._lexicon.frequency(word) < _FAMILIAR and not (
            is_verb(word) or stem(word) in stemmed_word_list("asking-talk")
        )
        long_forms = tuple(self._abbreviations([word])) if word.isascii() else ()
        return Concept((word,), wordings, english, devanagari, unfamiliar=unfamiliar, long_forms=long_forms)

    def _guesses(self, word: str, alike: list[str]) -> Iterator[tuple[Phrase, float]]:
        yield from (((stem(other) if other.isascii() else other,), _SOUND_ALIKE) for other in alike)
        if word.isascii():
            yield from ((tuple(terms(long)), _TRANSLATION) for long in self._abbreviations([word]))
            yield from ((phrase, _TRANSLATION) for phrase in self._with_stops(word))
        # Marathi inflects beyond what stemming undoes, and English at a counter is clipped ("agri").
        clipped = not word.isascii() or self._lexicon.frequency(word) < _FAMILIAR
        if clipped and len(root := stem(word)) >= _MIN_PREFIX:
            yield from (((term,), _LONGER_FORM) for term in self._lexicon.extending(root)[:_MAX_GUESSES])
        if not self._lexicon.frequency(word):
            halves = ((word[:cut], word[cut:]) for cut in range(_MIN_HALF, len(word) - 1))
            known = (pair for pair in halves if word.isascii() and all(map(self._lexicon.frequency, pair)))
            yield from (((stem(first), stem(second)), _SYNONYM) for first, second in known)
            if mended := self._lexicon.mended(word):
                yield (mended,), _MENDED

    def _abbreviations(self, run: Sequence[str]) -> list[str]:
        found = self._lexicon.long_forms(run[0]) if len(run) == 1 else self._lexicon.short_forms(run)
        return found[:2]

    def _with_stops(self, short: str) -> list[Phrase]:
        """Letters that are grammar words too are not indexed, and one that is left alone says nothing."""
        spelt = (tuple(terms(form)) for form in with_stops(short))
        return [phrase for phrase in spelt if len(phrase) > 1 and self._lexicon.has(phrase)]

    def _halves(self, word: str) -> tuple[str, str] | None:
        """Marathi joins words freely: बीजप्रक्रिया is बीज and प्रक्रिया."""
        if word.isascii():
            return None
        for cut in range(len(word) - _MIN_HALF, _MIN_HALF - 1, -1):
            if word[cut].isalpha() and all(
                self._glossary.look_up([half]) for half in (word[:cut], word[cut:])
            ):
                return word[:cut], word[cut:]
        return None
