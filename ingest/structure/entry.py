"""A heading, paragraph or row in its place in a document's outline."""

from dataclasses import dataclass, field
from functools import cached_property

import regex

from index.language.sentences import sentence_spans
from index.reading import Part
from ingest.blocks import Block, Heading
from ingest.page import Word
from ingest.structure.headings import PART_LABEL, is_statement
from ingest.structure.markers import Marker
from ingest.structure.wording import unchecked_in

_ENDS_OPEN = regex.compile(r"(?i)(?:[:ः–—-]|namely,?) ?$")
_POINTS_AHEAD = regex.compile(
    r"(?i)\b(?:following|as under|as follows|(?:as|ed|given) below)\b|खालील|पुढील ?प्र|निम्न"
)
_MIN_LEAD_IN_CHARS = 15
_MAX_NUMBERED_TITLE_CHARS = 90
_MAX_LETTERED_TITLE_CHARS = 60
_QUALIFIES = regex.compile(
    r"(?i)\W*(?:provided|explanation|exception|note|n\.b|however|illustration|परंत[ुू]|तथाप[िी]|मात्र|ट[ीि]प|बशर्ते|स्पष्टीकरण)\b"
)


@dataclass(eq=False)
class OutlineEntry:
    block: Block
    text: str = ""
    spans: list[tuple[int, int, Word]] = field(default_factory=list)
    marker: Marker | None = None
    part: Part = "body"
    ends_list: bool = False
    style: str = ""
    place: int = 0
    parent: "OutlineEntry | None" = None
    has_children: bool = False
    has_sections: bool = False

    @property
    def is_heading(self) -> bool:
        return isinstance(self.block, Heading)

    @property
    def is_bold(self) -> bool:
        return bool(self.spans) and self.spans[-1][2].bold

    @cached_property
    def last_sentences(self) -> list[str]:
        return [self.text[start:end] for start, end in sentence_spans(self.text)[-2:]]

    @cached_property
    def unchecked(self) -> tuple[str, ...]:
        return unchecked_in(word for _, _, word in self.spans)

    @cached_property
    def lead_in(self) -> str:
        """The sentence that announces a list, if there is one."""
        sentences = self.last_sentences
        if _ENDS_OPEN.search(self.text[-10:]):
            return " ".join(sentences) if len(sentences[-1]) < _MIN_LEAD_IN_CHARS else sentences[-1]
        return next((sentence for sentence in reversed(sentences) if _POINTS_AHEAD.search(sentence)), "")

    @property
    def leads_in(self) -> bool:
        return bool(self.lead_in)

    @property
    def could_be_title(self) -> bool:
        if (
            not self.marker
            or self.marker.is_bullet
            or self.ends_list
            or self.text.endswith((".", ",", ";", "।", " and", " or"))
        ):
            return False
        short = len(self.text) <= (
            _MAX_NUMBERED_TITLE_CHARS if self.marker.path else _MAX_LETTERED_TITLE_CHARS
        )
        return short and not is_statement(self.text) and not _POINTS_AHEAD.search(self.text)

    @property
    def lists_references(self) -> bool:
        label = PART_LABEL.fullmatch(self.text) if self.is_heading else None
        return bool(label and label["read"])

    @property
    def ancestors(self) -> list["OutlineEntry"]:
        return [*self.parent.ancestors, self.parent] if self.parent else []


def qualifies(text: str) -> bool:
    """Whether a text is a proviso or note on the one before it."""
    return bool(_QUALIFIES.match(text))
