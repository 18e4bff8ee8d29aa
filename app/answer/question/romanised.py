"""Puts Marathi or Hindi that was typed in Latin letters back into Devanagari."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import cache

from index.language.glossary import Glossary
from index.language.languages import Language
from index.language.sounds import spoken_key
from index.language.spellings import slips
from index.language.tokens import is_common, longest_first, words
from index.language.word_lists import word_list
from index.search.lexicon import Lexicon

_MAX_TERM = 3
# An English word that this many passages use is taken to be meant in English.
_USUAL_IN_ENGLISH = 5
_MAX_SLIPS = 2
# A word that the library has in English is that, unless it spells another exactly.
_SLIPS_OVER_ENGLISH = 0.1
_MIN_KEY = 3
_MIN_CROP_KEY = 4
_TYPED_ENDINGS = (
    "var",
    "war",
    "vr",
    "varil",
    "varti",
    "la",
    "le",
    "t",
    "chya",
    "cha",
    "chi",
    "che",
    "sathi",
    "madhe",
)


def in_devanagari(
    said: list[str], language: Language, glossary: Glossary, lexicon: Lexicon, names: Collection[int] = ()
) -> list[str]:
    """What each word becomes. A term of several words stands at its first, and leaves the others empty.

    English words mixed in stay as they are, and so do those at `names`, and whatever is not recognised.
    """
    written: list[str] = []
    while (at := len(written)) < len(said):
        runs = (said[at : at + length] for length in range(min(_MAX_TERM, len(said) - at), 1, -1))
        run, term = next(((run, term) for run in runs if (term := _term(run, glossary))), ([said[at]], ""))
        if at in names:
            written.append(said[at])
        else:
            written += (
                run if term == " ".join(run) else [term or _word(said[at], language, glossary, lexicon)]
            )
            written += [""] * (at + len(run) - len(written))
    return written


def _term(run: list[str], glossary: Glossary) -> str | None:
    if not all(map(str.isascii, run)) or any(map(is_common, run)):
        return None
    if glossary.look_up(run):
        return " ".join(run)
    alike = glossary.spoken_as(spoken_key("".join(run)))
    pests = (
        term for term in alike if len(term.split()) == len(run) and glossary.look_up(words(term), "pests")
    )
    return glossary.romanised(run) or next(pests, None)


def _word(word: str, language: Language, glossary: Glossary, lexicon: Lexicon) -> str:
    if not (word.isascii() and word.isalpha()):
        return word
    if language != "en" and word in word_list(f"common-{language}"):
        return _grammar_words(language).get(spoken_key(word), "")
    if is_common(word) or glossary.look_up([word]):
        return word
    in_english = lexicon.frequency(word)
    if language == "en":
        return word if in_english else glossary.romanised([word]) or word
    if listed := glossary.romanised([word]) or (not in_english and _inflected_name(word, glossary)):
        return listed
    if in_english >= _USUAL_IN_ENGLISH:
        return word
    # A short word is never a crop by its sound alone: "makhi" is a fly, and मकई maize.
    guesses = _by_sound(spoken_key(word), glossary, lexicon)
    sure = (
        term
        for term in guesses
        if len(spoken_key(term)) >= _MIN_CROP_KEY or not _is_only_a_crop(term, glossary)
    )
    return _best_spelt(word, sure, _SLIPS_OVER_ENGLISH if in_english else _MAX_SLIPS) or word


def _best_spelt(word: str, guesses: Iterable[str], max_slips: float) -> str | None:
    """The first of the guesses that the word spells most closely."""
    best, fewest = None, max_slips
    for guess in guesses:
        if (count := slips(word, guess)) < fewest:
            best, fewest = guess, count
        if not fewest:
            break
    return best


def _is_only_a_crop(term: str, glossary: Glossary) -> bool:
    return {entry.kind for entry in glossary.look_up(words(term))} == {"crops"}


def _inflected_name(word: str, glossary: Glossary) -> str | None:
    """A crop or a pest in its listed spelling, with a case ending.

    By sound alone, "bhatavar" could be anything.
    """
    rests = [word.removesuffix(ending) for ending in _TYPED_ENDINGS if word.endswith(ending)]
    forms = (form for rest in rests for form in (rest, rest.removesuffix("a"), re.sub("ya$", "e", rest)))
    terms = filter(None, (glossary.romanised([form]) for form in (*forms, re.sub("(?<=....)e$", "a", word))))
    return next(
        (term for term in terms if glossary.find(term, "crops") or glossary.find(term, "pests")), None
    )


def _by_sound(key: str, glossary: Glossary, lexicon: Lexicon) -> Iterator[str]:
    for language in ("mr", "hi"):
        if common := _grammar_words(language).get(key):
            yield common
    if len(key) >= _MIN_KEY:
        yield from glossary.spoken_as(key)
        yield from lexicon.spoken_as(key)
    for ending in _keys_of("verb-endings"):
        if key.endswith(ending) and len(ending) >= _MIN_KEY:
            yield from glossary.spoken_as(f"{key.removesuffix(ending)}ne")
    # The ending carries only grammar, so the word can do without it.
    rests = _without_ending(key)
    rests += [root for rest in rests for root in _without_ending(rest)]
    for source, shortest in ((glossary, _MIN_KEY - 1), (lexicon, _MIN_KEY)):
        for rest in (rest for rest in rests if len(rest) >= shortest):
            bare = rest.rstrip("ye")
            for form in (rest, bare, f"{bare}i", f"{bare}e", f"{bare}ne"):
                yield from source.spoken_as(form)


def _without_ending(key: str) -> list[str]:
    return [
        key.removesuffix(ending) for ending in _keys_of("endings", "verb-endings") if key.endswith(ending)
    ]


@cache
def _grammar_words(language: str) -> dict[str, str]:
    native = sorted(
        (word for word in word_list(f"common-{language}") if not word.isascii()), key=lambda w: (-len(w), w)
    )
    return {spoken_key(word): word for word in native}


@cache
def _keys_of(*lists: str) -> list[str]:
    endings = [ending for name in lists for ending in longest_first(name)]
    endings += ["त", "स", "ों"]
    return sorted(
        {spoken_key(ending).removeprefix("a") for ending in endings} - {""}, key=lambda key: (-len(key), key)
    )
