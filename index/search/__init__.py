"""BM25, vectors, fusion and reranking."""
