"""Puts Marathi or Hindi that was typed in Latin letters back into Devanagari."""

from collections.abc import Iterator
from functools import cache

from index.language.glossary import Glossary
from index.language.languages import Language
from index.language.sounds import spoken_key
from index.language.tokens import is_common, longest_first
from index.language.word_lists import word_list
from index.search.lexicon import Lexicon

_MAX_TERM = 3
# An English word that this many passages use is taken to be meant in English.
_USUAL_IN_ENGLISH = 5
_MIN_KEY = 3


def in_devanagari(said: list[str], language: Language, glossary: Glossary, lexicon: Lexicon) -> list[str]:
    """English words mixed in stay as they are, and so does whatever is not recognised."""
    written, at = [], 0
    while at < len(said):
        runs = (said[at : at + length] for length in range(min(_MAX_TERM, len(said) - at), 1, -1))
        run, term = next(((run, term) for run in runs if (term := _term(run, glossary))), ([said[at]], ""))
        written += (term or _word(said[at], language, glossary, lexicon)).split()
        at += len(run)
    return written


def _term(run: list[str], glossary: Glossary) -> str | None:
    if not all(map(str.isascii, run)) or any(map(is_common, run)):
        return None
    return " ".join(run) if glossary.look_up(run) else glossary.romanised(run)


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
    if listed := glossary.romanised([word]):
        return listed
    return (
        word
        if in_english >= _USUAL_IN_ENGLISH
        else next(_by_sound(spoken_key(word), glossary, lexicon), word)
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
