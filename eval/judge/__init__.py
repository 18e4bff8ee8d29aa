"""Tuning the reranker to judge whether a passage answers a question."""
