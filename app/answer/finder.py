"""Finds the outcome of a question on one shelf."""

from app.answer.outcome import Answered, Outcome, Quote, Refused
from app.answer.reader import Reader
from app.office import Office
from app.settings import READER_OFF
from index.catalogue.passages import passages_by_id
from index.catalogue.standing import Shelf
from index.language.tokens import terms
from index.search.fusion import fuse
from index.search.searchable import for_reranker

LONGEST_QUESTION = 1000


class Finder:
    def __init__(self, office: Office) -> None:
        self._office = office
        self._reranker = office.reranker
        office.indexes.current()
        self.reader = None if office.settings.reader == READER_OFF else Reader(office.settings)

    def find(self, question: str, shelf: Shelf) -> Outcome:
        searchers = self._office.indexes.current()
        if searchers.vectors is None:
            return Refused("not_found", ("not_found",))
        words = searchers.words.search(dict.fromkeys(terms(question), 1.0), 50, shelf.answering)
        vectors = searchers.vectors.search(
            self._office.embedder.embed_question(question), 50, shelf.answering
        )
        with self._office.catalogue.reading() as db:
            found = list(passages_by_id(db, (i for i, _ in fuse([(1, words), (0.4, vectors)])[:24])).values())
        scores = self._reranker.score([(question, for_reranker(p.document.facts, p.passage)) for p in found])
        ranked = sorted(zip(scores, found, strict=True), key=lambda pair: -pair[0])
        nearest = tuple(stored for _, stored in ranked[:10])
        if ranked and ranked[0][0] > 2:
            return Answered((Quote.whole(nearest[0]),), 0.9, nearest)
        return Refused("not_found", ("not_found",), nearest=nearest)

    def basis(self) -> dict[str, str | None]:
        return {}

    def close(self) -> None:
        if self.reader:
            self.reader.close()
