"""How closely a word typed in Latin letters spells a Devanagari one.

A `spoken_key` is the same for many words. This tells them apart by their vowels and aspirates.
"""

from functools import cache, lru_cache

import regex

from index.language.folding import fold
from index.language.word_lists import folded_word_list

# A capital is an aspirate, and "_" the vowel that Devanagari does not write.
_LETTERS = {
    "k": "क", "K": "ख", "g": "ग", "G": "घ", "c": "चछ", "j": "ज", "J": "झ", "t": "टत", "T": "ठथ", "d": "डद",
    "D": "ढध", "n": "णनङञं", "p": "प", "f": "फ", "b": "ब", "B": "भ", "m": "म", "y": "य", "r": "र", "l": "लळ",
    "v": "व", "s": "स", "S": "शष", "h": "ह", "ru": "ऋृ", "i": "इि", "ai": "ऐै", "u": "उऊु", "au": "औौ",
    "e": "एे", "o": "ओो", "a": "अआा", "": "्ःऽ",
}  # fmt: skip
_TO_LATIN = str.maketrans({letter: latin for latin, letters in _LETTERS.items() for letter in letters})
_UNWRITTEN_VOWEL = regex.compile("(?<=[क-ह])(?=[क-हं]|$)")
_INFINITIVE = regex.compile("(?<=..)(?:णे|ना)$")
_TYPED = {"ph": "f", "w": "v", "z": "J", "q": "k", "x": "kS", "ee": "i", "oo": "u", "ou": "au", "aa": "a"}
_TYPED_SOUND = regex.compile(rf"ch+|[kgjtdbs]h|c|{'|'.join(_TYPED)}")
# People often leave out an h, and type ं as m or n, or not at all.
_SLIGHT = 0.6
# For each letter after the term, if they are an ending and if they are not.
_IN_ENDING, _LEFT_OVER = 0.05, 0.4
# A stem's last vowel changes before an ending.
_LAST_VOWEL = 0.2
_SHORT_ENDINGS = ("त", "स", "ता", "ती", "ते", "तो", "ना", "नी")
_BEFORE_ENDING = regex.compile("^(?:y?a?n?|[eio]n?)")


def slips(typed: str, term: str) -> float:
    """The letters to change, at least, for the typed word to be the term with or without an ending."""
    # A verb is listed as its infinitive, whose ending gives way to any other.
    return min(_slips(_typed(typed), _spelt(form)) for form in {term, _INFINITIVE.sub("", term)})


def _slips(letters: str, spelt: str) -> float:
    # The cost of the term's letters so far, for each length of the typed word.
    costs = [float(length) for length in range(len(letters) + 1)]
    for place, sound in enumerate(spelt, 1):
        last_vowel = place == len(spelt) and sound in "aie"
        left_out = _LAST_VOWEL if last_vowel else {"_": 0, "n": _SLIGHT}.get(sound, 1)
        before, costs = costs, [costs[0] + left_out]
        for at, letter in enumerate(letters):
            costs.append(min(before[at] + _changed(sound, letter), before[at + 1] + left_out, costs[at] + 1))
    return min(cost + _rest(letters[length:]) for length, cost in enumerate(costs))


@lru_cache(20_000)
def _rest(letters: str) -> float:
    is_ending = any(_bare(form) in _endings() for form in (letters, _BEFORE_ENDING.sub("", letters)))
    return len(letters) * (_IN_ENDING if is_ending else _LEFT_OVER)


@cache
def _endings() -> frozenset[str]:
    listed = (*folded_word_list("endings"), *folded_word_list("verb-endings"), *_SHORT_ENDINGS)
    return frozenset(_bare(_spelt(ending)) for ending in listed) | {""}


def _bare(letters: str) -> str:
    return letters.lower().replace("a", "").replace("_", "")


def _changed(sound: str, letter: str) -> float:
    if sound == letter or (sound, letter) == ("_", "a"):
        return 0
    return _SLIGHT if sound.lower() == letter.lower() or (sound, letter) == ("n", "m") else 1


def _typed(word: str) -> str:
    def sound(match: regex.Match[str]) -> str:
        said = match[0]
        return _TYPED.get(said) or ("k" if said == "c" else "c" if said[0] == "c" else said[0].upper())

    return _TYPED_SOUND.sub(sound, word)


@lru_cache(20_000)
def _spelt(term: str) -> str:
    joined = fold(term).replace(" ", "").replace("ज्ञ", "द्न्य")
    return _UNWRITTEN_VOWEL.sub("_", joined).translate(_TO_LATIN)
