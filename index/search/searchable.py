"""What each model is shown of a passage. Later pages rarely name their subject, so the title goes along."""

from functools import lru_cache
from pathlib import PurePath

import regex

from index.language.tokens import terms
from index.reading import Facts, Passage

# Characters of the title and of the headings. A resolution's subject can run to 400, and the embedder
# reads only 128 tokens in all.
_MAX_EMBEDDED_TITLE = 80
_MAX_EMBEDDED_HEADINGS = 80
_MAX_EMBEDDED_ROW_TITLE = 40
_MAX_RERANKED_TITLE = 120
_MAX_RERANKED_HEADINGS = 160
_MAX_NAME_WORDS = 6


def for_words(facts: Facts, passage: Passage) -> str:
    return f"{facts.title}\n{passage.context}\n{passage.text}"


def for_embedder(facts: Facts, passage: Passage) -> str:
    if passage.cells:
        # Column headings and figures are alike in every row, and would only triple the time.
        named = (cell.text for cell in passage.cells if any(map(str.isalpha, cell.text)))
        return f"{passage.group_heading or facts.title[:_MAX_EMBEDDED_ROW_TITLE]}: {', '.join(named)}"
    return (
        f"{facts.title[:_MAX_EMBEDDED_TITLE]}. {_headings(passage, _MAX_EMBEDDED_HEADINGS)}. {passage.text}"
    )


def for_reranker(file: str, facts: Facts, passage: Passage) -> tuple[str, str, str]:
    """The title, the headings and the text, to be joined as they are."""
    title = f"{name_words(file, facts.title)}. {facts.title[:_MAX_RERANKED_TITLE]}. ".removeprefix(". ")
    return title, f"{_headings(passage, _MAX_RERANKED_HEADINGS)}. ", passage.text


@lru_cache(20_000)
def name_words(file: str, title: str) -> str:
    """The words of a file's name that its title lacks.

    A clerk's name for a file often says which bank or scheme it is of, where the title is only "Schedule".
    """
    titled = set(terms(title))
    said = regex.split(r"[^\p{L}\p{M}\d]+", PurePath(file).stem)
    named = [word for word in said if regex.fullmatch(r"[\p{L}\p{M}]{2,20}", word)]
    return " ".join([word for word in named if not titled.issuperset(terms(word))][:_MAX_NAME_WORDS])


def _headings(passage: Passage, most: int) -> str:
    if len(passage.context) <= most:
        return passage.context
    # A row's group heading comes first; otherwise the innermost heading, which comes last, says the most.
    return passage.context[:most] if passage.group_heading else passage.context[-most:].split(" ", 1)[-1]
