"""Reads a Devanagari font's glyphs from the font itself, never from the PDF's map of it."""

import unicodedata
from dataclasses import dataclass

from ingest.devanagari.closure import glyph_texts, letters_of
from ingest.devanagari.font_tables import FontTables
from ingest.devanagari.program import FontProgram
from ingest.devanagari.proofreading import corrections
from ingest.devanagari.script import UNKNOWN, has_devanagari

# A stripped font is recognised by this many of its glyphs, spread evenly.
_SAMPLE = 24
# Two versions of a font may share a few outlines, which is too little to read one by.
_MIN_KNOWN_SHARE = 0.5


@dataclass(frozen=True, slots=True)
class Recovery:
    """Gives the text of a font's glyphs, by their ids or their outlines."""

    program: FontProgram
    tables: FontTables
    by_id: dict[int, str]
    # The tables know this font, so its text needs no check against OCR.
    familiar: bool

    def text(self, glyph: int) -> str:
        text = self.by_id.get(glyph)
        if text is None:
            text = self.tables.outlines.get(self.program.outline_key(glyph) or "")
        if text is None:
            return " " if self.program.is_blank(glyph) else UNKNOWN
        if text.isspace():
            return " "
        return unicodedata.normalize("NFKC", text) if "ﬀ" <= text <= "ﬆ" else text.replace("\u00ad", "-")


def recover(program: FontProgram, tables: FontTables, only_familiar: bool = False) -> Recovery | None:
    """Works out a font's glyph texts. None if it is not Devanagari, or nothing says what they are."""
    key = program.shaping_key
    if key and (key in tables.characters or not only_familiar):
        rules, pooled = program.substitutions, tables.characters.get(key, {})
        letters = letters_of(pooled | program.characters, rules)
        by_id = glyph_texts(letters, rules)
        by_id |= tables.corrections.get(key, {}) if pooled else corrections(program, by_id, letters)
        return Recovery(program, tables, by_id, familiar=bool(pooled))
    drawn = program.drawn_glyphs()
    sample = drawn[:: len(drawn) // _SAMPLE + 1]
    looked_up = (tables.outlines.get(program.outline_key(glyph) or "") for glyph in sample)
    texts = [text for text in looked_up if text]
    if any(map(has_devanagari, texts)) and len(texts) >= len(sample) * _MIN_KNOWN_SHARE:
        return Recovery(program, tables, {}, familiar=True)
    return None
