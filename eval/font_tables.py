"""`sandarbh-eval font-tables`: derives the tables by which damaged Devanagari fonts are read."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import click
from pdfminer.pdftypes import PDFStream, dict_value, list_value, resolve1

from index.language.folding import ascii_digits
from ingest.devanagari.closure import glyph_texts, letters_of
from ingest.devanagari.font_tables import SHIPPED, FontTables
from ingest.devanagari.program import FontProgram, open_program
from ingest.devanagari.proofreading import corrections
from ingest.devanagari.script import has_devanagari
from ingest.pdf.opening import open_pdf

_DASHES = str.maketrans("\u00ad‐‑‒–", "-----")
_SUFFIXES = (".pdf", ".ttf", ".otf")
# Latin-1, Devanagari, punctuation and currency. A font for all of Unicode has 50,000 other glyphs.
_WANTED = (range(0x100), range(0x900, 0x980), range(0x2000, 0x20D0), range(0x25CC, 0x25CD))


def derive(files: Iterable[Path]) -> FontTables:
    copies: dict[str, list[FontProgram]] = defaultdict(list)
    for data in dict.fromkeys(data for file in files for data in _font_files(file)):
        if (program := open_program(data)) and program.shaping_key:
            copies[program.shaping_key].append(program)
    tables = FontTables()
    readings: dict[str, set[str]] = defaultdict(set)
    as_letter: dict[str, set[str]] = defaultdict(set)
    for key, programs in copies.items():
        tables.characters[key] = _pooled(programs)
        fullest = max(programs, key=lambda program: len(program.drawn_glyphs()))
        letters = letters_of(tables.characters[key], fullest.substitutions)
        texts = glyph_texts(letters, fullest.substitutions)
        tables.corrections[key] = corrections(fullest, texts, letters)
        texts |= tables.corrections[key]
        holders = {glyph: program for program in programs for glyph in program.drawn_glyphs()}
        for glyph in holders.keys() & texts.keys():
            if outline := holders[glyph].outline_key(glyph):
                readings[outline].add(texts[glyph])
                if glyph in letters:
                    as_letter[outline].add(texts[glyph])
    # What looks exactly like a letter is that letter, whatever else the rules use the shape for.
    readings |= as_letter
    tables.outlines.update({outline: text for outline, texts in readings.items() if (text := _agreed(texts))})
    return tables


def _pooled(programs: list[FontProgram]) -> dict[int, str]:
    readings: dict[int, set[str]] = defaultdict(set)
    for program in programs:
        for glyph, character in program.characters.items():
            if any(ord(character) in block for block in _WANTED):
                readings[glyph].add(character)
    return {glyph: text for glyph, texts in readings.items() if (text := _agreed(texts))}


def _agreed(texts: set[str]) -> str | None:
    """A shape with two meanings is left out, unless they are one digit in two scripts, or two dashes."""
    if len({ascii_digits(text).translate(_DASHES) for text in texts}) > 1:
        return None
    return max(sorted(texts), key=has_devanagari)


def _font_files(file: Path) -> Iterator[bytes]:
    if file.suffix.lower() != ".pdf":
        yield file.read_bytes()
        return
    with open_pdf(file.read_bytes()) as pdf_pages:
        for pdf_page in pdf_pages:
            for font in map(
                dict_value, dict_value(dict_value(pdf_page.objects.resources).get("Font")).values()
            ):
                for face in map(dict_value, [font, *list_value(font.get("DescendantFonts"))]):
                    embedded = resolve1(dict_value(face.get("FontDescriptor")).get("FontFile2"))
                    if isinstance(embedded, PDFStream):
                        yield embedded.get_data()


@click.command("font-tables")
@click.argument("sources", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option(
    "--output", type=click.Path(path_type=Path), default=SHIPPED, help="Default: the shipped tables."
)
@click.option("--without", multiple=True, metavar="NAME", help="A file to leave out, so as to score on it.")
def font_tables(sources: tuple[Path, ...], output: Path, without: tuple[str, ...]) -> None:
    """Derive font tables from PDFs and font files, or folders of them."""
    found = sorted(file for source in sources for file in (source, *source.rglob("*")) if file.is_file())
    files = [file for file in found if file.suffix.lower() in _SUFFIXES and file.name not in without]
    tables = derive(files)
    if not tables.characters:
        raise click.ClickException("None of these files holds a Devanagari font with its shaping rules.")
    tables.save(output)
    click.echo(f"{len(tables.characters)} fonts and {len(tables.outlines)} outlines, from {len(files)} files")
