"""What Sandarbh is measured beside. These are in the `benchmark` extra, and are imported only here."""

import logging
import os
import subprocess
import sys
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from app.settings import Settings
from index.catalogue.passages import Vectors
from index.errors import UnavailableError

HAYSTACK = ("haystack", "haystack_integrations")
RERANKED = 24
# The tests' set-up comes first because it installs the CPU build of torch.
HOW_TO_INSTALL = 'Run ./run test once, then: .venv/bin/pip install -c pins.txt -e ".[benchmark]"'


def installed(*modules: str) -> bool:
    return all(map(find_spec, modules))


def require(*modules: str) -> None:
    if missing := [module for module in modules if not installed(module)]:
        raise UnavailableError(f"This benchmark needs {', '.join(missing)}. {HOW_TO_INSTALL}")


def haystack_pipeline(texts: Sequence[str], vectors: Vectors, settings: Settings) -> Callable[[str], object]:
    """Haystack's in-memory hybrid pipeline, with its defaults wherever the comparison leaves a choice."""
    _disable_telemetry()
    from haystack import Document, Pipeline
    from haystack.components.joiners import DocumentJoiner
    from haystack.components.retrievers.in_memory import InMemoryBM25Retriever, InMemoryEmbeddingRetriever
    from haystack.document_stores.in_memory import InMemoryDocumentStore
    from haystack_integrations.components.embedders import sentence_transformers as embedders
    from haystack_integrations.components.rankers import sentence_transformers as rankers

    store = InMemoryDocumentStore()
    pairs = enumerate(zip(texts, vectors.tolist(), strict=True))
    store.write_documents(
        [Document(id=str(index), content=text, embedding=vector) for index, (text, vector) in pairs]
    )
    pipeline = Pipeline()
    for name, component in {
        "embedder": embedders.SentenceTransformersTextEmbedder(model=settings.embedder, progress_bar=False),
        "vectors": InMemoryEmbeddingRetriever(store, top_k=RERANKED),
        "words": InMemoryBM25Retriever(store, top_k=RERANKED),
        "fusion": DocumentJoiner(join_mode="reciprocal_rank_fusion", top_k=RERANKED),
        "reranker": rankers.SentenceTransformersSimilarityRanker(model=settings.reranker),
    }.items():
        pipeline.add_component(name, component)
    pipeline.connect("embedder.embedding", "vectors.query_embedding")
    pipeline.connect("vectors", "fusion")
    pipeline.connect("words", "fusion")
    pipeline.connect("fusion", "reranker")
    pipeline.warm_up()
    return lambda question: pipeline.run(
        {"embedder": {"text": question}, "words": {"query": question}, "reranker": {"query": question}}
    )


def float_embedder(settings: Settings) -> Callable[[Sequence[str]], object]:
    _disable_telemetry()
    from haystack import Document
    from haystack_integrations.components.embedders import sentence_transformers as embedders

    embedder = embedders.SentenceTransformersDocumentEmbedder(model=settings.embedder, progress_bar=False)
    embedder.warm_up()
    return lambda texts: embedder.run([Document(content=text) for text in texts])


def ocrmypdf_text(file: Path) -> str:
    """Reads a PDF with OCRmyPDF, in Marathi alone, and spares it making the PDF that it usually would."""
    text = file.with_suffix(".txt")
    options = (
        *("--force-ocr", "--invalidate-digital-signatures"),  # Many resolutions are signed.
        *("--language", "mar", "--jobs", "1", "--output-type", "none", "--sidecar"),
    )
    done = subprocess.run(
        [sys.executable, "-m", "ocrmypdf", *options, text, file, "-"], capture_output=True, text=True
    )
    if done.returncode:
        raise UnavailableError(f"OCRmyPDF failed on {file.name}: {done.stderr}")
    return text.read_text("utf-8")


def pypdf_text(file: Path) -> str:
    from pypdf import PdfReader

    return "\n".join(page.extract_text() for page in PdfReader(file).pages)


def rank_bm25_scorer(corpus: list[list[str]]) -> Callable[[list[str]], Any]:
    """The function returned gives every passage's score for some terms."""
    from rank_bm25 import BM25Okapi

    scorer: Callable[[list[str]], Any] = BM25Okapi(corpus).get_scores
    return scorer


def bm25s_scorer(corpus: list[list[str]]) -> Callable[[list[str]], Any]:
    import bm25s

    logging.getLogger("bm25s").setLevel(logging.WARNING)  # It sets itself to DEBUG.
    index = bm25s.BM25()
    index.index(corpus, show_progress=False)
    return lambda terms: index.get_scores(terms) if terms else np.zeros(len(corpus))


def _disable_telemetry() -> None:
    """Stops Haystack reporting each pipeline to its makers. It must be called before Haystack loads."""
    os.environ.update(HAYSTACK_TELEMETRY_ENABLED="False", HF_HUB_DISABLE_TELEMETRY="1")
