"""What an embedded TrueType or OpenType font says about its own glyphs."""

import hashlib
import io
import logging
import struct
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, TypeVar

from fontTools.ttLib import TTFont, TTLibError, newTable

T = TypeVar("T")

# What fontTools raises on tables that a subsetter has cut badly.
_MALFORMED = (TTLibError, AssertionError, AttributeError, LookupError, TypeError, ValueError, struct.error)
_SINGLE, _MULTIPLE, _ALTERNATE, _LIGATURE, _EXTENSION = 1, 2, 3, 4, 7
_SCRIPTS = (b"deva", b"dev2")
_SYMBOL_PAGE = 0xF000

# It warns of odd dates and padding in most embedded fonts, which nobody can act on.
logging.getLogger("fontTools").setLevel(logging.ERROR)


@dataclass(frozen=True, slots=True)
class Substitution:
    inputs: tuple[int, ...]
    outputs: tuple[int, ...]
    features: frozenset[str]


class FontProgram:
    """An embedded font file. A table that cannot be parsed counts as missing, as it is in a stripped font."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self._font = font = TTFont(io.BytesIO(data), lazy=True)
        # Naming glyphs by their ids spares fontTools from making up names out of the cmap.
        font.setGlyphOrder(list(_names(font["maxp"].numGlyphs)))
        self.bold = bool(font["head"].macStyle & 1)

    @cached_property
    def family(self) -> str:
        return _unless_malformed(lambda: self._font["name"].getDebugName(1), None) or ""

    @cached_property
    def shaping_key(self) -> str | None:
        """A hash that names the font and its version, if it shapes Devanagari.

        Word's subsets keep GSUB whole.
        """
        table = _unless_malformed(lambda: self._font.reader["GSUB"], b"")
        start = int.from_bytes(table[4:6])
        count = int.from_bytes(table[start : start + 2])
        scripts = [table[offset : offset + 4] for offset in range(start + 2, start + 2 + 6 * count, 6)]
        return _digest(table) if any(script in _SCRIPTS for script in scripts) else None

    @cached_property
    def characters(self) -> dict[int, str]:
        """The cmap, inverted. Of two characters that share a glyph, the lower is the plainer."""
        cmap = _unless_malformed(lambda: self._font.getBestCmap(), None) or {}
        return {
            int(name): chr(code)
            for code, name in sorted(cmap.items(), reverse=True)
            if name.isdigit() and name != "0" and unicodedata.category(chr(code)) not in ("Co", "Cc", "Cs")
        }

    def glyph_of_byte(self, code: int) -> int:
        name = self._byte_cmap.get(_SYMBOL_PAGE + code) or self._byte_cmap.get(code, "")
        return int(name) if name.isdigit() else 0

    @cached_property
    def _byte_cmap(self) -> dict[int, str]:
        def read() -> dict[int, str]:
            return dict((self._font["cmap"].getcmap(3, 0) or self._font["cmap"].getcmap(1, 0)).cmap)

        return _unless_malformed(read, {})

    @cached_property
    def substitutions(self) -> list[Substitution]:
        count = self._font["maxp"].numGlyphs
        return _unless_malformed(lambda: _substitutions_in(self._font.reader["GSUB"], count), [])

    def drawn_glyphs(self) -> list[int]:
        """The ids of the glyphs that have an outline. A subset empties the rest."""
        starts = self._outlines[1]
        return [glyph for glyph in range(1, len(starts) - 1) if starts[glyph + 1] > starts[glyph]]

    def is_blank(self, glyph: int) -> bool:
        starts = self._outlines[1]
        return 0 < glyph < len(starts) - 1 and starts[glyph + 1] == starts[glyph]

    def outline_key(self, glyph: int) -> str | None:
        """A hash of a glyph's outline: the same in any subset of the font, whatever its id and hinting."""

        def read() -> str | None:
            table = self._font["glyf"]
            points, ends, _ = table[str(glyph)].getCoordinates(table)
            return (
                _digest(repr(([(int(x), int(y)) for x, y in points], list(ends))).encode()) if ends else None
            )

        return _unless_malformed(read, None)

    @cached_property
    def _outlines(self) -> tuple[bytes, list[int]]:
        return _unless_malformed(
            lambda: (self._font.reader["glyf"], list(self._font["loca"].locations)), (b"", [])
        )


def open_program(data: bytes) -> FontProgram | None:
    """Parses a font file. None for Type 1 and bare CFF fonts, which name no Devanagari glyph."""
    return _unless_malformed(lambda: FontProgram(data), None)


def _unless_malformed(read: Callable[[], T], missing: T) -> T:
    try:
        return read()
    except _MALFORMED:
        return missing


def _digest(data: bytes) -> str:
    return hashlib.blake2b(data, digest_size=6).hexdigest()


@lru_cache(32)
def _names(count: int) -> tuple[str, ...]:
    return tuple(map(str, range(count)))


@lru_cache(32)
def _substitutions_in(gsub: bytes, glyphs: int) -> list[Substitution]:
    """An office's files embed the same few fonts again and again."""
    font, table = TTFont(lazy=True), newTable("GSUB")
    font.setGlyphOrder(list(_names(glyphs)))
    table.decompile(gsub, font)
    return list(_substitutions(table.table))


def _substitutions(gsub: Any) -> Iterator[Substitution]:
    features: dict[int, set[str]] = {}
    for record in gsub.FeatureList.FeatureRecord:
        for index in record.Feature.LookupListIndex:
            features.setdefault(index, set()).add(record.FeatureTag)
    for index, lookup in enumerate(gsub.LookupList.Lookup):
        tags = frozenset(features.get(index, ()))
        for table in lookup.SubTable:
            for inputs, outputs in _rules(table.ExtSubTable if lookup.LookupType == _EXTENSION else table):
                if all(name.isdigit() for name in (*inputs, *outputs)):
                    yield Substitution(tuple(map(int, inputs)), tuple(map(int, outputs)), tags)


def _rules(table: Any) -> Iterator[tuple[list[str], list[str]]]:
    """The inputs and outputs of a lookup's substitutions. Contextual lookups only call these."""
    if table.LookupType == _SINGLE:
        yield from (([source], [target]) for source, target in table.mapping.items())
    elif table.LookupType == _MULTIPLE:
        yield from (([source], targets) for source, targets in table.mapping.items())
    elif table.LookupType == _ALTERNATE:
        yield from (
            ([source], [target]) for source, targets in table.alternates.items() for target in targets
        )
    elif table.LookupType == _LIGATURE:
        for first, ligatures in table.ligatures.items():
            yield from (([first, *ligature.Component], [ligature.LigGlyph]) for ligature in ligatures)
