"""Recognises a product's name in any script and spelling, whether or not the glossary knows it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from index.language.crops import crops_in
from index.language.glossary import Entry, default_glossary
from index.language.products import KIND, MIN_CONSONANTS, MIN_LETTERS_FOR_TYPO, Formulation, formulation_code
from index.language.sounds import sound_key, spoken_key
from index.language.tokens import is_common, stem, terms, words

# Of a name that is typed in two pieces, and of one with too few consonants to be known by those alone.
_MIN_PIECE_LETTERS = 4
# The strength follows the name at once. In a mixture the code comes after the last ingredient.
_MAX_WORDS_TO_CODE = 12


@dataclass(frozen=True)
class ProductUse:
    """A product, perhaps only in some formulations or on some crops."""

    product: str
    formulations: tuple[Formulation, ...] = ()
    crops: tuple[str, ...] = ()
    except_crops: tuple[str, ...] = ()
    except_strengths: tuple[str, ...] = ()

    def __str__(self) -> str:
        strengths = ", ".join(
            f"{min(f.strengths)}% {(f.code or '').upper()}".strip() for f in self.formulations
        )
        on = f"on {', '.join(self.crops)}" if self.crops else ""
        but = f"except on {', '.join(self.except_crops)}" if self.except_crops else ""
        spared = f"except {'%, '.join(self.except_strengths)}%" if self.except_strengths else ""
        return " ".join(filter(None, (self.product, strengths, spared, on, but)))

    def is_named_in(self, text: str) -> bool:
        """Whether a text names this product in a formulation covered. With no strength, it may mean any."""
        said = words(text)
        ends = name_of(self.product).ends_in(said)
        return any(self._fits_formulation(said[end : end + _MAX_WORDS_TO_CODE]) for end in ends)

    def covers_crops_of(self, text: str) -> bool | None:
        """Whether this use covers a crop that the text names; None if that matters and it names none."""
        if not self.crops and not self.except_crops:
            return True
        if any(set(terms(crop)) <= set(terms(text)) for crop in self.crops):
            return True
        if not (named := crops_in(text)):
            return None
        if self.crops:
            return bool(named & crops_in(", ".join(self.crops)))
        return bool(named - crops_in(", ".join(self.except_crops)))

    def _fits_formulation(self, after: list[str]) -> bool:
        """Whether the words after the product's name allow a formulation that this use covers."""
        if not after or not after[0][0].isdigit():
            return True
        codes = set(filter(None, map(formulation_code, after)))
        if not codes and after[1:2] and after[1] in ("ml", "g", "gm", "kg", "l"):
            return True  # The figure is a dose.
        if not self.formulations:
            return after[0] not in self.except_strengths
        return any(
            after[0] in f.strengths and (not f.code or not codes or f.code in codes)
            for f in self.formulations
        )


class ProductName:
    """One product's name in all its known forms, to be found in texts."""

    def __init__(self, name: str) -> None:
        self._entries: set[Entry] = set(default_glossary().look_up(words(name), KIND))
        forms = [name, *(form for entry in self._entries for form in entry.forms)]
        self.forms = [run for run in map(words, dict.fromkeys(forms)) if run]
        self._joined = ["".join(run) for run in self.forms]
        self._max_words = max(map(len, self.forms), default=0) + 1

    def ends_in(self, said: Sequence[str]) -> list[int]:
        """Finds the product among folded words, and returns the position after each mention."""
        spans = [
            (start, end)
            for start in range(len(said))
            for end in range(start + 1, min(len(said), start + self._max_words) + 1)
            if self._matches(said[start:end])
        ]
        return [end for start, end in spans if not self._is_another_term(said, start, end)]

    def _matches(self, run: Sequence[str]) -> bool:
        joined = "".join(run)
        if len(run) > 1 and joined not in self._joined and any(len(w) <= 2 or is_common(w) for w in run):
            return False
        # Spelling decides among Latin letters. By sound alone, "monsoon" would be menazon.
        latin = [form for form in self._joined if form.isascii()] if joined.isascii() else []
        return any(_alike(joined, form) for form in latin or self._joined)

    def _is_another_term(self, said: Sequence[str], start: int, end: int) -> bool:
        """Whether the words are part of a longer name, or are some other term that only sounds alike."""
        glossary, first = default_glossary(), max(0, start - 2)
        exact = "".join(said[start:end]) in self._joined
        for mention in glossary.find_in(said[first : end + 2], KIND if exact else None):
            covers = first + mention.start <= start and first + mention.end >= end
            if covers and self._entries.isdisjoint(mention.entries):
                # A misprinted name, typed as it is printed, is still the product that it is one letter from.
                return (
                    bool(self._entries)
                    or mention.end - mention.start > end - start
                    or not _is_misprint_of(self._joined, mention.entries)
                )
        return False


def _is_misprint_of(forms: Sequence[str], entries: Iterable[Entry]) -> bool:
    known = ("".join(words(name)) for entry in entries if entry.kind == KIND for name in entry.forms)
    return any(_alike(name, form) for name in known for form in forms)


@lru_cache(1_000)
def name_of(product: str) -> ProductName:
    return ProductName(product)


class NameIndex:
    """Narrows many texts down to those that may name a product, at the cost of a few look-ups each."""

    def __init__(self, texts: Iterable[tuple[int, str]]) -> None:
        holding: dict[str, set[int]] = defaultdict(set)
        for text_id, text in texts:
            for word in words(text):
                holding[word].add(text_id)
        self._by_spelling: dict[str, set[int]] = defaultdict(set)
        self._by_sound: dict[str, set[int]] = defaultdict(set)
        for word, ids in holding.items():
            self._by_spelling[_spelling(word)] |= ids
            for sound in _sounds(word):
                self._by_sound[sound] |= ids
        self._spellings = list(self._by_spelling)

    def candidates(self, product: str) -> set[int]:
        """The ids of the texts that may name the product. `ProductUse.is_named_in` decides."""
        found: set[int] = set()
        for run in name_of(product).forms:
            whole = "".join(run)
            pieces = {run[0], whole, *(whole[:end] for end in range(_MIN_PIECE_LETTERS, len(whole)))}
            spellings = set(map(_spelling, pieces))
            for word in (run[0], whole):
                found.update(*(self._by_sound.get(sound, ()) for sound in _sounds(word)))
                if len(word) >= MIN_LETTERS_FOR_TYPO:
                    near = process.extract(
                        _spelling(word),
                        self._spellings,
                        scorer=OSA.distance,
                        score_cutoff=1,
                        limit=None,
                    )
                    spellings.update(spelling for spelling, _, _ in near)
            found.update(*(self._by_spelling.get(spelling, ()) for spelling in spellings))
        return found


def _alike(said: str, name: str) -> bool:
    """Whether two words are one name: by spelling if both are in Latin letters, and otherwise by sound."""
    if not (said.isascii() and name.isascii()):
        return said == name or (
            abs(len(said) - len(name)) < 12 and not _sounds(said).isdisjoint(_sounds(name))
        )
    if said[0] != name[0] and {said[0], name[0]} - set("pfck"):
        return False
    one, other = _spelling(said), _spelling(name)
    max_edits = int(min(len(one), len(other)) > MIN_LETTERS_FOR_TYPO)
    return OSA.distance(one, other, score_cutoff=max_edits) <= max_edits


@lru_cache(100_000)
def _spelling(word: str) -> str:
    return word.replace("ph", "f").replace("y", "i").replace("k", "c").removesuffix("e")


@lru_cache(100_000)
def _sounds(word: str) -> frozenset[str]:
    """The keys of a word's sound, with and without a Marathi or Hindi ending."""
    if not word[-1].isalpha() and word.isascii():
        return frozenset()
    forms = {word} if word.isascii() else {word, stem(word)}
    keys = (
        sound_key(form) if len(sound_key(form)) >= MIN_CONSONANTS else f"~{spoken_key(form)}"
        for form in forms
    )
    return frozenset(key for key in keys if len(key.lstrip("~")) >= _MIN_PIECE_LETTERS)
