"""Corrects a font's glyph texts by shaping known syllables with it and reading them back.

Following the rules one at a time misses what they do together: Noto swaps ि for a form that
includes the reph, and the reph for a blank.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, product

import uharfbuzz

from ingest.devanagari.order import in_logical_order
from ingest.devanagari.program import FontProgram
from ingest.devanagari.script import DRAWN_I, RA, REPH, SHORT_I, UNKNOWN, VIRAMA

_CONSONANTS = "कखगघचछजझञटठडढणतथदधनपफबभमयरलळवशषसह"
# Conjuncts of many widths, since the form of ि follows the width of what it spans.
_CONJUNCTS = "क्ष ज्ञ स्थ त्य न्म ष्ट ल्प ण्य ख्य ज्ज म्म श्व च्छ ध्य क्स स्त्य क्ष्म त्स्य ख्ख्य ञ्ज्य"
_SIGNS = ("", *"ािीुूृेैोौॅॉ")
_NASALS = ("", "ं", "ँ")
# Signs that a font may draw as a stem and a mark.
_IN_PARTS = str.maketrans({"ो": "ाे", "ौ": "ाै", "ॉ": "ाॅ", SHORT_I: DRAWN_I})


def corrections(program: FontProgram, texts: dict[int, str], letters: dict[int, str]) -> dict[int, str]:
    """The right text of each glyph that `texts` has wrong.

    `letters` are the glyphs that the font's cmap gives, or gave before it was pruned.
    """
    fixed = dict.fromkeys(_placeholders(program, texts) - letters.keys(), "")
    texts = texts | fixed
    sure = set(fixed) | set(letters)
    misread = []
    for syllable, parts, glyphs in _shaped(program, letters):
        if in_logical_order("".join(texts.get(glyph, UNKNOWN) for glyph in glyphs)) == syllable:
            sure.update(glyphs)
        else:
            misread.append((syllable, parts, glyphs))
    for syllable, parts, glyphs in misread:
        unsure = set(glyphs) - sure
        if len(unsure) != 1:
            continue
        for guess in _guesses(parts):
            if (
                in_logical_order("".join(guess if glyph in unsure else texts[glyph] for glyph in glyphs))
                == syllable
            ):
                (glyph,) = unsure
                fixed[glyph] = texts[glyph] = guess
                sure.add(glyph)
                break
    return fixed


def _placeholders(program: FontProgram, texts: dict[int, str]) -> set[int]:
    """Blank glyphs that stand in for several different signs."""
    replaced: dict[int, set[str]] = defaultdict(set)
    for rule in program.substitutions:
        if len(rule.inputs) == len(rule.outputs) == 1 and rule.inputs[0] in texts:
            replaced[rule.outputs[0]].add(texts[rule.inputs[0]])
    return {glyph for glyph, signs in replaced.items() if len(signs) > 1 and program.is_blank(glyph)}


def _shaped(program: FontProgram, letters: dict[int, str]) -> Iterator[tuple[str, str, list[int]]]:
    """Each syllable that the font has letters for, its parts in drawn order, and its glyphs."""
    cmap = {ord(letter): glyph for glyph, letter in letters.items() if len(letter) == 1}
    lookups = uharfbuzz.FontFuncs()
    lookups.set_nominal_glyph_func(lambda _font, code, _data: cmap.get(code, 0))
    font = uharfbuzz.Font(uharfbuzz.Face(program.data))
    font.funcs = lookups
    bases = [*_CONSONANTS, *(consonant + VIRAMA + RA for consonant in _CONSONANTS), *_CONJUNCTS.split()]
    for reph, nasal, sign, base in product(("", REPH), _NASALS, _SIGNS, bases):
        syllable = (RA + VIRAMA if reph else "") + base + sign + nasal
        if (
            base.startswith(RA + VIRAMA)
            or syllable.endswith(("ॅं", "ॉं"))
            or not cmap.keys() >= set(map(ord, syllable))
        ):
            continue
        buffer = uharfbuzz.Buffer()
        buffer.add_str(syllable)
        buffer.guess_segment_properties()
        uharfbuzz.shape(font, buffer)
        yield (
            syllable,
            (base + sign).translate(_IN_PARTS) + reph + nasal,
            [i.codepoint for i in buffer.glyph_infos],
        )


def _guesses(parts: str) -> Iterator[str]:
    for length in range(1, len(parts) + 1):
        yield from map("".join, combinations(parts, length))
