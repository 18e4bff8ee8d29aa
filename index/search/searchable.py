"""What each model is shown of a passage. Later pages rarely name their subject, so the title goes along."""

from index.reading import Facts, Passage

# Characters of the title and of the headings. A resolution's subject can run to 400, and the embedder
# reads only 128 tokens in all.
_MAX_EMBEDDED_TITLE = 80
_MAX_EMBEDDED_HEADINGS = 80
_MAX_EMBEDDED_ROW_TITLE = 40
_MAX_RERANKED_TITLE = 120
_MAX_RERANKED_HEADINGS = 160


def for_words(facts: Facts, passage: Passage) -> str:
    return f"{facts.title}\n{passage.context}\n{passage.text}"


def for_embedder(facts: Facts, passage: Passage) -> str:
    if passage.cells:
        # Column headings and figures are alike in every row, and would only triple the time.
        named = (cell.text for cell in passage.cells if any(map(str.isalpha, cell.text)))
        return f"{passage.group_heading or facts.title[:_MAX_EMBEDDED_ROW_TITLE]}: {', '.join(named)}"
    return _with_title_and_headings(facts, passage, passage.text, _MAX_EMBEDDED_TITLE, _MAX_EMBEDDED_HEADINGS)


def for_reranker(facts: Facts, passage: Passage, quoted: str) -> str:
    return _with_title_and_headings(facts, passage, quoted, _MAX_RERANKED_TITLE, _MAX_RERANKED_HEADINGS)


def _with_title_and_headings(
    facts: Facts, passage: Passage, text: str, max_title: int, max_headings: int
) -> str:
    headings = passage.context
    if len(headings) > max_headings:
        # A row's group heading comes first; otherwise the innermost heading, which comes last, says the most.
        headings = (
            headings[:max_headings] if passage.group_heading else headings[-max_headings:].split(" ", 1)[-1]
        )
    return f"{facts.title[:max_title]}. {headings}. {text}"
