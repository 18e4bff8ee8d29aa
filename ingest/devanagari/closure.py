"""Works out the text of every glyph from the few that a cmap names and the font's shaping rules."""

import re
from collections import Counter
from itertools import pairwise

from ingest.devanagari.program import Substitution
from ingest.devanagari.script import CONSONANT, DRAWN_I, NUKTA, RA, REPH, SHORT_I, VIRAMA

_HALF_FORM = re.compile(f"({CONSONANT}){VIRAMA}")
_RA_BELOW = re.compile(f"(?<={CONSONANT}){RA}{VIRAMA}$|(?<={NUKTA}){RA}{VIRAMA}$")
# Real fonts settle in under ten rounds.
_MAX_ROUNDS = 30


def letters_of(characters: dict[int, str], rules: list[Substitution]) -> dict[int, str]:
    """Completes a pruned cmap with the letters that can be inferred."""
    implied = {
        glyph: letter for glyph, letter in _implied(rules).items() if letter not in characters.values()
    }
    return _filled(implied | characters)


def glyph_texts(letters: dict[int, str], rules: list[Substitution]) -> dict[int, str]:
    """The text of each glyph that the shaping rules lead to from the letters."""
    known = {glyph: text.replace(SHORT_I, DRAWN_I) for glyph, text in letters.items()}
    for _ in range(_MAX_ROUNDS):
        rules = [rule for rule in rules if not all(glyph in known for glyph in rule.inputs + rule.outputs)]
        if not (_forwards(known, rules) or _backwards(known, rules)):
            break
    return known


def _implied(rules: list[Substitution]) -> dict[int, str]:
    """The glyphs of the virama, ra and nukta, as the rules imply them.

    Word prunes from the cmap what occurs only in conjuncts, but the rules give three letters away.
    """
    implied = {}
    for feature, position, letter in ("half", 1, VIRAMA), ("rphf", 0, RA), ("nukt", 1, NUKTA):
        inputs = Counter(r.inputs[position] for r in rules if feature in r.features and len(r.inputs) == 2)
        implied.update({glyph: letter for glyph, _ in inputs.most_common(1)})
    return implied


def _filled(seeds: dict[int, str]) -> dict[int, str]:
    """Fills gaps in the cmap from the order of glyph ids.

    Where two letters are as far apart in the font as in Unicode, those between are in order too.
    """
    letters = sorted((glyph, ord(text)) for glyph, text in seeds.items() if "\u0900" <= text <= "\u097f")
    taken = set(seeds.values())
    filled = dict(seeds)
    for (low, first), (high, last) in pairwise(letters):
        between = {low + step: chr(first + step) for step in range(1, last - first)}
        if high - low == last - first and not (
            taken & set(between.values()) or between.keys() & seeds.keys()
        ):
            filled |= between
    return filled


def _forwards(known: dict[int, str], rules: list[Substitution]) -> bool:
    """Names the glyphs that rules make from known ones. True if it named any."""
    before = len(known)
    for rule in rules:
        if len(rule.outputs) == 1 and rule.outputs[0] not in known and all(g in known for g in rule.inputs):
            known[rule.outputs[0]] = _joined([known[glyph] for glyph in rule.inputs], rule.features)
    return len(known) > before


def _joined(parts: list[str], features: frozenset[str]) -> str:
    text = "".join(parts)
    if "rphf" in features and text == RA + VIRAMA:
        return REPH
    # Fonts made for the older shaping model list the virama of a subjoined letter after it.
    if features & {"blwf", "pstf"} and (half := _HALF_FORM.fullmatch(text)):
        return VIRAMA + half[1]
    if len(parts) >= 3:
        text = _RA_BELOW.sub(VIRAMA + RA, text)
    return text.replace(VIRAMA + VIRAMA + RA, VIRAMA + RA + VIRAMA)


def _backwards(known: dict[int, str], rules: list[Substitution]) -> bool:
    """Names glyphs by the rules that have one input. True if it named any.

    A variant means what its source does, and so do the pieces that a glyph is split into.
    """
    before = len(known)
    for rule in (rule for rule in rules if len(rule.inputs) == 1):
        source, missing = rule.inputs[0], [glyph for glyph in rule.outputs if glyph not in known]
        if source not in known and not missing and rule.outputs:
            known[source] = "".join(known[glyph] for glyph in rule.outputs)
        elif source in known and len(missing) == 1:
            position = rule.outputs.index(missing[0])
            head = "".join(known[glyph] for glyph in rule.outputs[:position])
            tail = "".join(known[glyph] for glyph in rule.outputs[position + 1 :])
            whole = known[source]
            if whole.startswith(head) and whole[len(head) :].endswith(tail):
                known[missing[0]] = whole[len(head) : len(whole) - len(tail)]
    return len(known) > before
