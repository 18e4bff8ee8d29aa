"""What intact copies of common fonts say about their glyphs: characters and hashes, no outlines."""

import json
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

SHIPPED = Path(__file__).with_name("font_tables.json")


@dataclass(frozen=True, slots=True)
class Tables:
    # By the hash of a font's GSUB: the character of each glyph id, pooled from many pruned cmaps.
    characters: dict[str, dict[int, str]] = field(default_factory=dict)
    # The text of a glyph, by the hash of its outline.
    outlines: dict[str, str] = field(default_factory=dict)

    def save(self, path: Path) -> None:
        content = {"characters": self.characters, "outlines": self.outlines}
        path.write_text(json.dumps(content, ensure_ascii=False, indent=0, sort_keys=True) + "\n", "utf-8")


@cache
def load_tables(path: Path = SHIPPED) -> Tables:
    content = json.loads(path.read_text("utf-8"))
    characters = {
        key: {int(glyph): text for glyph, text in cmap.items()} for key, cmap in content["characters"].items()
    }
    return Tables(characters, content["outlines"])
