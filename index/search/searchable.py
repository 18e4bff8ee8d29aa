"""What each model is shown of a passage. Later pages rarely name their subject, so the title goes along."""

from index.reading import Facts, Passage

# Characters of the title and of the headings. A resolution's subject can run to 400, and the embedder
# reads only 128 tokens in all.
_EMBEDDED = (80, 80)
_ROW_TITLE = 40
_RERANKED = (120, 160)


def for_words(facts: Facts, passage: Passage) -> str:
    return f"{facts.title}\n{passage.context}\n{passage.text}"


def for_embedder(facts: Facts, passage: Passage) -> str:
    if passage.cells:
        # Column headings and figures are alike in every row, and would only triple the time.
        named = (cell.text for cell in passage.cells if any(map(str.isalpha, cell.text)))
        return f"{passage.group_heading or facts.title[:_ROW_TITLE]}: {', '.join(named)}"
    return _introduced(facts, passage, passage.text, *_EMBEDDED)


def for_reranker(facts: Facts, passage: Passage, quoted: str) -> str:
    return _introduced(facts, passage, quoted, *_RERANKED)


def _introduced(facts: Facts, passage: Passage, text: str, of_title: int, of_headings: int) -> str:
    headings = passage.context
    if len(headings) > of_headings:
        # A row's band comes first; otherwise the innermost heading, which comes last, says the most.
        headings = (
            headings[:of_headings] if passage.group_heading else headings[-of_headings:].split(" ", 1)[-1]
        )
    return f"{facts.title[:of_title]}. {headings}. {text}"
