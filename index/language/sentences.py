"""Finds where sentences end in English, Marathi and Hindi."""

import regex

from index.language.word_lists import word_list

# A typed bar after a Devanagari word stands for the danda.
_STOP = regex.compile(r"""(?:[.?!।॥]++|(?<=\p{Devanagari} ?)\|)["'”’)\]]*+|\n""")
_LAST_WORD = regex.compile(r"(?r)[\p{L}\p{M}\d\u200c\u200d]+$")
_NEXT_LETTER = regex.compile(r"\s*+(.?)")
_ITEM_NUMBER = regex.compile(r"(?i)(?:^|[:;–—] ?|:- ?)\s*\(?(?:\d{1,3}(?:\.\d{1,3})*|[ivx]{1,5})$")
_NEXT_ITEM = regex.compile(r" (?:[ivx]{1,4}|[a-h])[.)] ")
_SYLLABLE = regex.compile(r"(?:[क-ह]़?्[\u200c\u200d]?)*[\p{Devanagari}&&\p{L}]\p{M}*", regex.V1)
_DEVANAGARI = regex.compile(r"\p{Devanagari}")
# Marathi and Hindi end on the verb, and typists often leave out the space after its full stop.
_VERB = regex.compile(r"आहे|आहेत|होत[ाीे]|नाही|नाहीत|.+(?:ाव[ाीे]त?|[ेी]ल)|है|हैं|थ[ाीे]")
_LABELLED_LETTER = regex.compile(
    r"(?i)\b(?:annex(?:ure)?|appendix|schedule|chapter|part|form|table|tier|category|class)[ -]+[a-z]$"
)
# Enough of the text before a stop to judge it by, so that the cost does not grow with the sentence.
_MAX_LOOK_BACK_CHARACTERS = 40


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """Start and end of each sentence, without the space around it. A line break always ends one."""
    spans: list[tuple[int, int]] = []
    start = 0
    for stop in _STOP.finditer(text):
        if _ends_sentence(text, start, stop):
            spans += _trimmed(text, start, stop.end())
            start = stop.end()
    return spans + _trimmed(text, start, len(text))


def _trimmed(text: str, start: int, end: int) -> list[tuple[int, int]]:
    piece = text[start:end]
    kept = piece.strip()
    start += len(piece) - len(piece.lstrip())
    return [(start, start + len(kept))] if kept else []


def _ends_sentence(text: str, start: int, stop: regex.Match[str]) -> bool:
    if stop[0][0] in "\n।॥|":
        return True
    before = text[max(start, stop.start() - _MAX_LOOK_BACK_CHARACTERS) : stop.start()]
    last_word, next_letter = _LAST_WORD.search(before), _NEXT_LETTER.match(text, stop.end())
    word = last_word[0] if last_word else ""
    following = next_letter[1] if next_letter else ""
    if following and following in ",;:)/-–":
        return False
    if not text[stop.end() : stop.end() + 1].isspace():
        return bool(_VERB.fullmatch(word) and _DEVANAGARI.match(following)) and not _is_abbreviation(word)
    if stop[0][0] != ".":
        return not following.islower()
    return _full_stop_ends(before, word, "1" if _NEXT_ITEM.match(text, stop.end()) else following)


def _full_stop_ends(before: str, word: str, following: str) -> bool:
    if _ITEM_NUMBER.search(before) or _is_abbreviation(word):
        return bool(_LABELLED_LETTER.search(before)) and following.isupper()
    if word.isdigit() and len(word) <= 2 and _DEVANAGARI.search(before):
        return False
    if word.lower() in ("etc", "ltd", "max", "min", "al"):
        return following.isupper()
    return not following.islower()


def _is_abbreviation(word: str) -> bool:
    if word.lower() in word_list("abbreviations"):
        return True
    if _SYLLABLE.fullmatch(word):
        return not _VERB.fullmatch(word)
    return len(word) == 1 and word.isalpha()
