"""A question as it is understood."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property

from app.answer.question.concepts import Concept, ConceptFinder, with_days_whole
from app.answer.question.romanised import in_devanagari
from index.language import products
from index.language.brands import BrandMention
from index.language.folding import as_typed
from index.language.glossary import Glossary
from index.language.languages import Language, Script, language_of, script_of
from index.language.tokens import WORD, without_ending, words
from index.language.word_lists import folded_word_list
from index.search.lexicon import Lexicon

_DIALECT_ENDINGS = {"ले": "ला", "वरल्या": "वर", "नं": "", "च": ""}
# Marathi's "did" and "must not" are Hindi's "bananas" and "new". These forms are only Marathi.
_NOT_HINDI = {"केले": "केलं", "नये": "नाहि"}
_POSSESSIVE = re.compile(r"(?<=[a-z])'s\b")
_WHAT_IS = re.compile(r"(?i)(?:what|who) (?:is|are) (?!the\b)")


@dataclass(frozen=True)
class NamedBrand:
    mention: BrandMention
    # Its ingredients.
    concepts: tuple[Concept, ...]


@dataclass(frozen=True)
class Question:
    text: str
    language: Language
    # As typed, unless that was Marathi or Hindi in Latin letters.
    written: str
    words: tuple[str, ...]
    concepts: tuple[Concept, ...]
    # The folded words as they were typed, and for each of `words` the place of the one that it came from.
    typed: tuple[str, ...] = ()
    origins: tuple[int, ...] = ()
    brands: tuple[NamedBrand, ...] = ()

    @property
    def script(self) -> Script:
        return "latin" if self.language == "en" else "devanagari"

    @property
    def asks_meaning(self) -> bool:
        return bool(_WHAT_IS.match(self.written)) or not folded_word_list("defining").isdisjoint(self.words)

    @cached_property
    def crops(self) -> frozenset[str]:
        """The crops that it surely names."""
        plain = (concept for concept in self.concepts if concept.entries == concept.named("crops"))
        return frozenset(entry.forms[0] for concept in plain for entry in concept.entries)

    def rendering(self, script: Script) -> str:
        """Word for word in the other script, which the encoders match better than they translate."""
        if script == self.script:
            return self.written
        glosses = (concept.english if script == "latin" else concept.devanagari for concept in self.concepts)
        return " ".join(filter(None, glosses))


def understand(text: str, glossary: Glossary, lexicon: Lexicon, language: Language | None = None) -> Question:
    text = " ".join(unicodedata.normalize("NFC", text).split())
    language, finder = language or language_of(text), ConceptFinder(glossary, lexicon)
    typed = WORD.findall(_POSSESSIVE.sub("", as_typed(text).lower()))
    folded = ["".join(words(word)) or word for word in typed]
    names = {
        at
        for found in glossary.brands.find_in(folded, about_crops=True)
        for at in range(found.start, found.end)
    }
    spelt = in_devanagari(typed, language, glossary, lexicon, names)
    placed = [(at, word) for at, term in enumerate(spelt) for word in words(term)]
    placed = [(at, _in_standard_marathi(word, glossary)) for at, word in placed]
    said = [_NOT_HINDI.get(word, word) if language == "mr" else word for _, word in placed]
    as_spelt = {word: folded[at] for (at, _), word in zip(placed, said, strict=True)}
    concepts = with_days_whole([finder.with_spelling(c, as_spelt) for c in finder.find(said)], text)
    about_crops = any(concept.named("crops") or concept.named("pests") for concept in concepts)
    brands = (
        NamedBrand(found, tuple(c for c in finder.find(words(found.brand.product)) if c.named(products.KIND)))
        for found in glossary.brands.find_in(folded, about_crops=about_crops)
    )
    romanised = language != "en" and script_of(text) == "latin"
    # Capitals are noise to the encoders when the whole question is in them.
    written = " ".join(filter(None, spelt)) if romanised else text.lower() if text.isupper() else text
    written = _in_usual_names(written, glossary)
    origins = tuple(at for at, _ in placed)
    return Question(text, language, written, tuple(said), concepts, tuple(folded), origins, tuple(brands))


def _in_standard_marathi(word: str, glossary: Glossary) -> str:
    """A crop or a pest without the case ending that it has in speech: Vidarbha's तुरीले is तुरीला."""
    for spoken, written in _DIALECT_ENDINGS.items():
        standard = word.removesuffix(spoken) + written
        if word.endswith(spoken) and len(word) > len(spoken) + 2 and not glossary.look_up([word]):
            return (
                standard if any(glossary.look_up([standard], kind) for kind in ("crops", "pests")) else word
            )
    return word


def _in_usual_names(text: str, glossary: Glossary) -> str:
    """The text with the office's own terms in their usual names, which the encoders know."""
    found = list(WORD.finditer(text)) if glossary.usual else []
    said = ["".join(words(word[0])) or word[0] for word in found]
    for mention in reversed(glossary.find_in(said)):
        joined = "".join(said[mention.start : mention.end])
        if name := glossary.usual.get(joined) or glossary.usual.get(without_ending(joined)):
            text = f"{text[: found[mention.start].start()]}{name}{text[found[mention.end - 1].end() :]}"
    return text
