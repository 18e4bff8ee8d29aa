"""BM25 in tantivy, over our own terms."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np
import tantivy
from numpy.typing import NDArray
from tantivy import Occur, Query

from index.language.languages import Script, script_of
from index.search.fusion import Ranking

_WRITER_BYTES = 64_000_000
# How much further to look each time that too many of the best matches may not answer.
_WIDENING = 4
# "Crop loan" is still found in "crop production loan".
_SLOP = 1

# A document's id, each of its passages' id and terms, and its entries in the lexicon.
Entry = tuple[int, Iterable[tuple[int, list[str]]], Iterable[str]]
# Ways of saying one thing, each a run of terms with its boost. Only the best one scores.
Clause = Mapping[tuple[str, ...], float]


class WordIndex:
    """Any number of processes may search one folder while one of them writes."""

    def __init__(self, folder: Path) -> None:
        builder = tantivy.SchemaBuilder()
        builder.add_integer_field("document", indexed=True)
        builder.add_integer_field("passage", fast=True)
        builder.add_text_field("terms", tokenizer_name="whitespace", index_option="position")
        builder.add_text_field("script", tokenizer_name="raw", index_option="basic")
        builder.add_text_field("lexicon", tokenizer_name="whitespace", index_option="basic")
        self._schema = builder.build()
        folder.mkdir(parents=True, exist_ok=True)
        self._index = tantivy.Index(self._schema, str(folder))
        self._index.config_reader("manual")

    def replace(self, entries: Iterable[Entry]) -> None:
        """Doing this twice is harmless, so an interrupted update is simply repeated."""
        writer = self._index.writer(_WRITER_BYTES, 1)
        for document_id, passages, lexicon in entries:
            writer.delete_documents_by_query(Query.term_query(self._schema, "document", document_id))
            for at, (passage_id, terms) in enumerate(passages):
                text = " ".join(terms)
                entry = tantivy.Document(
                    document=document_id, passage=passage_id, terms=text, script=script_of(text)
                )
                if at == 0:
                    entry.add_text("lexicon", " ".join(lexicon))
                writer.add_document(entry)
        writer.commit()
        writer.wait_merging_threads()
        self._index.reload()

    def search(
        self, clauses: Sequence[Clause], count: int, allowed: NDArray[np.bool_], script: Script | None = None
    ) -> Ranking:
        query = self._any_of([self._best_of(clause) for clause in clauses if clause], script)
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

    def matching(self, phrases: Iterable[tuple[str, ...]], script: Script) -> int:
        """How many passages in the script hold one of the phrases."""
        found = self._index.searcher().search(self._any_of([*map(self._phrase, phrases)], script), 1)
        return int(found.count)  # type: ignore[attr-defined]

    def in_script(self, script: Script) -> int:
        return self._index.searcher().doc_freq("script", script)

    def beginning_with(self, field: str, prefix: str) -> list[str]:
        """The most frequent first."""
        return [term for term, _ in self._index.searcher().terms_with_prefix(field, prefix)]

    def __len__(self) -> int:
        return self._index.searcher().num_docs

    def _any_of(self, queries: list[Query], script: Script | None) -> Query:
        query = Query.boolean_query([(Occur.Should, query) for query in queries])
        if not script:
            return query
        written_in = Query.const_score_query(self._term("script", script), 0)
        return Query.boolean_query([(Occur.Must, query), (Occur.Must, written_in)])

    def _best_of(self, clause: Clause) -> Query:
        boosted = [Query.boost_query(self._phrase(phrase), boost) for phrase, boost in clause.items()]
        return Query.disjunction_max_query(boosted)

    def _phrase(self, phrase: tuple[str, ...]) -> Query:
        if len(phrase) == 1:
            return self._term("terms", phrase[0])
        return Query.phrase_query(self._schema, "terms", list(phrase), _SLOP)

    def _term(self, field: str, term: str) -> Query:
        return Query.term_query(self._schema, field, term, "freq" if field == "terms" else "basic")
