"""Restores the lines of an opening that a format with no pages has run together into one paragraph."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import regex

from ingest.blocks import Block, Paragraph
from ingest.facts.identity import identity_of
from ingest.structure.wording import text_of

_LABEL = regex.compile(r"(?i)(?:date|dated|sub|subject|to|from|दिनांक|तारीख|विषय|प्रति)\.? ?[:ः]|To,|प्रति,")
# An opening lies within this many blocks of the top.
_MAX_OPENING_BLOCKS = 8


def split_at_labels(blocks: Sequence[Block]) -> Iterator[Block]:
    """Splits the first paragraphs at labels such as "Date:" and "Subject:"."""
    for block in blocks[:_MAX_OPENING_BLOCKS]:
        if not isinstance(block, Paragraph):
            yield block
            continue
        words = block.words
        cuts = [index for index in range(1, len(words)) if _LABEL.match(text_of(words[index : index + 2]))]
        first = text_of(words[: cuts[0]]) if cuts else ""
        if not (_LABEL.match(first) or identity_of(first)):
            cuts = []
        yield from (
            Paragraph(words[start:end], block.part) for start, end in pairwise([0, *cuts, len(words)])
        )
    yield from blocks[_MAX_OPENING_BLOCKS:]
