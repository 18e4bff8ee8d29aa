"""BM25 in tantivy, over our own terms."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np
import tantivy
from numpy.typing import NDArray

from index.search.fusion import Ranking

_WRITER_BYTES = 64_000_000
# How much further to look each time that too many of the best matches may not answer.
_WIDENING = 4

# A document's id, and each of its passages' id and terms.
Entry = tuple[int, Iterable[tuple[int, list[str]]]]


class WordIndex:
    """Any number of processes may search one folder while one of them writes."""

    def __init__(self, folder: Path) -> None:
        builder = tantivy.SchemaBuilder()
        builder.add_integer_field("document", indexed=True)
        builder.add_integer_field("passage", fast=True)
        builder.add_text_field("terms", tokenizer_name="whitespace", index_option="freq")
        self._schema = builder.build()
        folder.mkdir(parents=True, exist_ok=True)
        self._index = tantivy.Index(self._schema, str(folder))
        self._index.config_reader("manual")

    def replace(self, entries: Iterable[Entry]) -> None:
        """Doing this twice is harmless, so an interrupted update is simply repeated."""
        writer = self._index.writer(_WRITER_BYTES, 1)
        for document_id, passages in entries:
            writer.delete_documents_by_query(tantivy.Query.term_query(self._schema, "document", document_id))
            for passage_id, terms in passages:
                writer.add_document(
                    tantivy.Document(document=document_id, passage=passage_id, terms=" ".join(terms))
                )
        writer.commit()
        writer.wait_merging_threads()
        self.reload()

    def reload(self) -> None:
        self._index.reload()

    def search(self, weights: Mapping[str, float], count: int, allowed: NDArray[np.bool_]) -> Ranking:
        query = tantivy.Query.boolean_query(
            [(tantivy.Occur.Should, self._weighted(term, weight)) for term, weight in weights.items()]
        )
        searcher = self._index.searcher()
        limit = 2 * count
        while True:
            hits = searcher.search(query, limit, count=False).hits
            ids = searcher.fast_field_values("passage", [address for _, address in hits])
            kept = [
                (passage_id, score)
                for passage_id, (score, _) in zip(ids, hits, strict=True)
                if isinstance(passage_id, int) and passage_id < len(allowed) and allowed[passage_id]
            ]
            if len(kept) >= count or len(hits) < limit:
                return sorted(kept, key=lambda hit: (-hit[1], hit[0]))[:count]
            limit *= _WIDENING

    def frequency(self, term: str) -> int:
        """How many passages hold the term."""
        return self._index.searcher().doc_freq("terms", term)

    def __len__(self) -> int:
        return self._index.searcher().num_docs

    def _weighted(self, term: str, weight: float) -> tantivy.Query:
        return tantivy.Query.boost_query(
            tantivy.Query.term_query(self._schema, "terms", term, "freq"), weight
        )
