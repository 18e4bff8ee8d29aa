"""BM25 in tantivy, over our own terms.

A term is filed apart for each script of passage, so a search of one script never walks the other's postings.
"""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np
import tantivy
from numpy.typing import NDArray
from tantivy import Occur, Query

from index.language.languages import SCRIPTS, Script, script_of
from index.search.fusion import Ranking

_WRITER_BYTES = 128_000_000
# How much further to look each time that too many of the best matches may not answer.
_WIDENING = 4
# "Crop loan" is still found in "crop production loan".
_SLOP = 1
_SCRIPT_PREFIXES: dict[Script, str] = {"latin": "l", "devanagari": "d"}
# Passage ids are filed in blocks of this many, one word of a bitmap each.
_BLOCK = 64
# When less than this share of the blocks may answer, naming them costs less than looking further.
_MAX_NARROW_SHARE = 0.1
# In a large library, common wordings are counted in a sample of the passages. Only the count's logarithm is
# used, and with this many found in the sample, that is out by about 0.1.
MAX_PASSAGES_COUNTED_EXACTLY = 50_000
_SAMPLE_EVERY = 16
_MIN_SAMPLE_MATCHES = 100

# A document's id, each of its passages' id and terms, and its keys: its numbers and its part of the lexicon.
IndexedDocument = tuple[int, Iterable[tuple[int, list[str]]], Iterable[str]]
# Ways of saying one thing, each a run of terms with its boost. Only the best one scores.
Clause = Mapping[tuple[str, ...], float]


def idf(n: int, total: int) -> float:
    return math.log(1 + (max(total - n, 0) + 0.5) / (n + 0.5))


class WordIndex:
    """The BM25 index in a folder. Any number of processes may search it while one of them writes."""

    def __init__(self, folder: Path) -> None:
        builder = tantivy.SchemaBuilder()
        builder.add_integer_field("document", indexed=True, fast=True)
        builder.add_integer_field("passage", fast=True)
        builder.add_integer_field("block", indexed=True)
        builder.add_text_field("terms", tokenizer_name="whitespace", index_option="position")
        builder.add_text_field("sample", tokenizer_name="whitespace", index_option="position")
        builder.add_text_field("script", tokenizer_name="raw", index_option="basic")
        builder.add_text_field("keys", tokenizer_name="whitespace", index_option="basic")
        self._schema = builder.build()
        folder.mkdir(parents=True, exist_ok=True)
        self._index = tantivy.Index(self._schema, str(folder))
        self._index.config_reader("manual")
        self._searcher = self._index.searcher()

    def replace(self, entries: Iterable[IndexedDocument]) -> None:
        """Indexes documents in place of any earlier versions, so an interrupted update can be repeated."""
        writer = self._index.writer(_WRITER_BYTES, 1)
        for document_id, passages, keys in entries:
            writer.delete_documents_by_query(Query.term_query(self._schema, "document", document_id))
            filed = [_tantivy_document(document_id, passage_id, terms) for passage_id, terms in passages]
            if joined := " ".join(keys):
                # A file that has not been read has no passage, but may have been given a number.
                filed = filed or [tantivy.Document(document=document_id)]
                filed[0].add_text("keys", joined)
            for entry in filed:
                writer.add_document(entry)
        writer.commit()
        writer.wait_merging_threads()
        self._index.reload()
        self._searcher = self._index.searcher()

    def search(
        self, clauses: Sequence[Clause], count: int, allowed: NDArray[np.bool_], script: Script | None = None
    ) -> Ranking:
        """The best `count` passages by BM25, of those whose ids are set in the mask `allowed`."""
        scripts = (script,) if script else SCRIPTS
        best = (self._clause_query(clause, script) for script in scripts for clause in clauses)
        query = self._restricted_to(allowed, _any_of(filter(None, best)))
        limit = 2 * count
        while True:
            hits = self._searcher.search(query, limit, count=False).hits
            ids = self._searcher.fast_field_values("passage", [address for _, address in hits])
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
        return sum(self._frequency(term, script) for script in SCRIPTS)

    def matching(self, phrases: Iterable[tuple[str, ...]], script: Script) -> int:
        """How many passages in the script hold one of the phrases: exactly, unless they are very many."""
        held = [phrase for phrase in phrases if all(self._frequency(term, script) for term in phrase)]
        if not held:
            return 0
        # Tantivy knows the count for a single term without going through its passages.
        if len(self) > MAX_PASSAGES_COUNTED_EXACTLY and sum(map(len, held)) > 1:
            sampled = self._count(_any_of(self._phrase_query(phrase, script, "sample") for phrase in held))
            if sampled >= _MIN_SAMPLE_MATCHES:
                return sampled * _SAMPLE_EVERY
        return self._count(_any_of(self._phrase_query(phrase, script) for phrase in held))

    def in_script(self, script: Script) -> int:
        """How many passages are in the script."""
        return self._searcher.doc_freq("script", script)

    def terms_beginning(self, prefix: str, limit: int) -> list[str]:
        """The terms with this prefix, the most frequent first."""
        counts: Counter[str] = Counter()
        for script_prefix in _SCRIPT_PREFIXES.values():
            for term, count in self._searcher.terms_with_prefix("terms", script_prefix + prefix, limit=limit):
                counts[term[1:]] += count
        return sorted(counts, key=lambda term: (-counts[term], term))[:limit]

    def keys_beginning(self, prefix: str) -> list[str]:
        """The keys with this prefix, those that most documents hold first."""
        return [key for key, _ in self._searcher.terms_with_prefix("keys", prefix)]

    def documents_under(self, keys: Iterable[str], max_edits: int = 0) -> list[int]:
        """The documents that hold one of the keys, give or take so many letters."""
        query = _any_of(
            Query.fuzzy_term_query(self._schema, "keys", key, max_edits)
            if max_edits
            else Query.term_query(self._schema, "keys", key, "basic")
            for key in keys
        )
        count = self._count(query)
        hits = self._searcher.search(query, count).hits if count else []
        ids = self._searcher.fast_field_values("document", [address for _, address in hits])
        return [document_id for document_id in ids if isinstance(document_id, int)]

    def __len__(self) -> int:
        return self._searcher.num_docs

    def _count(self, query: Query) -> int:
        return int(self._searcher.search(query, 1).count)  # type: ignore[attr-defined]

    def _restricted_to(self, allowed: NDArray[np.bool_], query: Query) -> Query:
        """Confines a query to the blocks that hold an allowed passage, when those are few.

        A question about one circular would otherwise look through every match in the library.
        """
        bits = np.packbits(allowed)
        blocks = np.flatnonzero(np.pad(bits, (0, -len(bits) % (_BLOCK // 8))).view(np.uint64))
        if len(blocks) * _BLOCK >= _MAX_NARROW_SHARE * len(self):
            return query
        inside = Query.const_score_query(Query.term_set_query(self._schema, "block", blocks.tolist()), 0)
        return Query.boolean_query([(Occur.Must, query), (Occur.Must, inside)])

    def _clause_query(self, clause: Clause, script: Script) -> Query | None:
        # Tantivy counts a deleted passage until its segment is merged, and so does `in_script`.
        boosted, indexed = [], sum(map(self.in_script, SCRIPTS))
        for phrase, boost in clause.items():
            frequencies = [self._frequency(term, script) for term in phrase]
            if all(frequencies):
                # Tantivy weighs a term by its rarity in the one script, and BM25 by that in the library.
                library_idf = sum(idf(self.frequency(term), len(self)) for term in phrase)
                script_idf = sum(idf(n, indexed) for n in frequencies)
                boosted.append(
                    Query.boost_query(self._phrase_query(phrase, script), boost * library_idf / script_idf)
                )
        return Query.disjunction_max_query(boosted) if boosted else None

    def _phrase_query(self, phrase: tuple[str, ...], script: Script, field: str = "terms") -> Query:
        prefixed = [_SCRIPT_PREFIXES[script] + term for term in phrase]
        if len(prefixed) == 1:
            return Query.term_query(self._schema, field, prefixed[0], "freq")
        return Query.phrase_query(self._schema, field, [*prefixed], _SLOP)

    def _frequency(self, term: str, script: Script) -> int:
        return self._searcher.doc_freq("terms", _SCRIPT_PREFIXES[script] + term)


def _tantivy_document(document_id: int, passage_id: int, terms: list[str]) -> tantivy.Document:
    script = script_of(" ".join(terms))
    prefixed = f" {_SCRIPT_PREFIXES[script]}".join(["", *terms])
    filed = tantivy.Document(
        document=document_id, passage=passage_id, block=passage_id // _BLOCK, terms=prefixed, script=script
    )
    if passage_id % _SAMPLE_EVERY == 0:
        filed.add_text("sample", prefixed)
    return filed


def _any_of(queries: Iterable[Query]) -> Query:
    return Query.boolean_query([(Occur.Should, query) for query in queries])
