"""What intact copies of common fonts say about their glyphs: characters and hashes, no outlines."""

import json
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path

SHIPPED = Path(__file__).with_name("font_tables.json")


@dataclass(frozen=True, slots=True)
class FontTables:
    # By the hash of a font's GSUB: the character of each glyph id, pooled from many pruned cmaps.
    characters: dict[str, dict[int, str]] = field(default_factory=dict)
    # By the same hash: the glyphs whose text is not what following the rules gives.
    corrections: dict[str, dict[int, str]] = field(default_factory=dict)
    # The text of a glyph, by the hash of its outline.
    outlines: dict[str, str] = field(default_factory=dict)

    def save(self, path: Path) -> None:
        path.write_text(
            json.dumps(asdict(self), ensure_ascii=False, indent=0, sort_keys=True) + "\n", "utf-8"
        )


@cache
def load_tables(path: Path = SHIPPED) -> FontTables:
    content = json.loads(path.read_text("utf-8"))
    return FontTables(
        _by_glyph(content["characters"]), _by_glyph(content["corrections"]), content["outlines"]
    )


def _by_glyph(fonts: dict[str, dict[str, str]]) -> dict[str, dict[int, str]]:
    return {key: {int(glyph): text for glyph, text in texts.items()} for key, texts in fonts.items()}
