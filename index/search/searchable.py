"""What each model is shown of a passage. Later pages rarely name their subject, so the title goes along."""

from index.reading import Facts, Passage

# A resolution's subject can run to 400 characters, and the embedder reads only 128 tokens.
_TITLE_CHARACTERS = 160


def for_words(facts: Facts, passage: Passage) -> str:
    return f"{facts.title}\n{passage.context}\n{passage.text}"


def for_embedder(facts: Facts, passage: Passage) -> str:
    return f"{facts.title[:_TITLE_CHARACTERS]}. {passage.context[:_TITLE_CHARACTERS]}. {passage.text}"


def for_reranker(facts: Facts, passage: Passage) -> str:
    return f"{facts.title[:_TITLE_CHARACTERS]}. {passage.context[:_TITLE_CHARACTERS]}. {passage.text}"
