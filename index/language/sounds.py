"""Keys under which a word in Latin letters and the same word in Devanagari come out alike."""

from functools import lru_cache

import regex

from index.language.folding import fold

# After folding, which has merged long and short vowels. The vowel "a" is left out of every key:
# Devanagari does not write it, and people who type in Latin letters put it in or not as they please.
_LETTERS = {
    "k": "कख", "g": "गघ", "c": "चछ", "j": "जझ", "t": "टठतथ", "d": "डढदध", "n": "णनङञं", "p": "प", "f": "फ",
    "b": "बभ", "m": "म", "y": "य", "r": "र", "l": "लळ", "v": "व", "s": "शषस", "h": "ह", "ru": "ऋृ",
    "i": "इिऐै", "u": "उऊुऔौ", "e": "एे", "o": "ओो", "a": "अआा", "": "्ःऽ",
}  # fmt: skip
_TO_LATIN = str.maketrans({letter: latin for latin, letters in _LETTERS.items() for letter in letters})
_UNWRITTEN_VOWEL = regex.compile("(?<=[क-ह])(?=[क-हं])")


def _rules(*pairs: tuple[str, str]) -> list[tuple[regex.Pattern[str], str]]:
    return [(regex.compile(pattern), sound) for pattern, sound in pairs]


_TYPED = _rules(
    ("ph", "f"), ("w", "v"), ("z", "j"), ("q", "k"), ("x", "ks"), ("c(?![ch])", "k"), ("ee|ai", "i"),
    ("oo|au|ou", "u"), ("(?<=[kgcjtdbs])h+", ""),
)  # fmt: skip
_ENGLISH = _rules(
    ("[ts]sion|tion", "sn"), ("ph", "f"), ("c(?=[eiy])", "s"), ("qu", "kv"), ("ck|q", "k"), ("x", "ks"),
    ("igh", "i"), ("(?<=[aeo])w(?![aeiou])", ""), ("w", "v"), ("z", "j"),
)  # fmt: skip
_BOTH = _rules(
    ("m(?=[pb])", "n"), ("vh", "v"), ("kj", "ks"), (r"\W", ""), (r"(.)\1+", r"\1"), ("(?<=.)a", "")
)
_SKELETON = str.maketrans("cg", "kj", "aeiouyh")


@lru_cache(100_000)
def spoken_key(word: str) -> str:
    """A key for matching Marathi or Hindi typed in Latin letters: "anudaan" and अनुदान share one."""
    word = fold(word)
    return _apply(_BOTH, _apply(_TYPED, word) if word.isascii() else _in_latin(word))


@lru_cache(100_000)
def sound_key(word: str) -> str:
    """A key of consonants, for English written in Devanagari: "mancozeb" and मॅन्कोझेब share one."""
    word = fold(word)
    latin = _apply(_ENGLISH, word) if word.isascii() else _in_latin(word)
    return _apply(_BOTH, latin.translate(_SKELETON))


def _in_latin(word: str) -> str:
    return _UNWRITTEN_VOWEL.sub("a", word.replace("ज्ञ", "द्न्य")).translate(_TO_LATIN)


def _apply(rules: list[tuple[regex.Pattern[str], str]], word: str) -> str:
    for pattern, sound in rules:
        word = pattern.sub(sound, word)
    return word
