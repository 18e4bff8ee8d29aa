"""Finds the outcome of a question: a look-up where one will do, and otherwise a search."""

import threading
from collections.abc import Sequence
from functools import partial

from app.answer.cautions import with_cautions
from app.answer.doses.look_up import look_up_dose
from app.answer.language_model import LanguageModel
from app.answer.numbers import NumberLookUp, Within
from app.answer.outcome import Outcome, Refused
from app.answer.prose.deciding import rank
from app.answer.prose.feature_names import check_features
from app.answer.prose.search import ProseSearch
from app.answer.question.question import Question, understand
from app.answer.reference_index import ReferenceIndex
from app.answer.scoped_search import ScopedSearch
from app.answer.search_limiter import SearchLimiter
from app.services import Services
from app.settings import READER_OFF
from index.catalogue.documents import Document
from index.catalogue.in_force import InForce
from index.catalogue.office_files import load_office_files, office_files_edition
from index.catalogue.passages import StoredPassage, passages_by_id
from index.language.glossary import office_glossary
from index.language.languages import language_of
from index.search.calibration import load_calibration
from index.search.lexicon import Lexicon

MAX_QUESTION = 1000


class Finder:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._following = threading.Lock()
        self.limiter = SearchLimiter(
            services.settings.searches or services.settings.threads, services.settings.most_waiting
        )
        services.indexes.current()
        self.models = {"embedder": services.embedder.fingerprint, "reranker": services.reranker.fingerprint}
        self.language_model = None
        self.reload()  # Before the reader starts, so that a faulty glossary leaves no process behind.
        self.language_model = (
            None if services.settings.reader == READER_OFF else LanguageModel(services.settings)
        )

    def reload(self) -> None:
        """Takes up the office's glossary and calibration as they are now."""
        with self._services.catalogue.reading() as db:
            edition, files = office_files_edition(db), load_office_files(db)
        self.glossary = office_glossary(files)
        self.calibration = load_calibration(files, self.models)
        if self.calibration:
            check_features(self.calibration)
        self._edition = edition

    def follow(self) -> None:
        """Reloads the glossary and the calibration if any node has changed them."""
        with self._following:
            with self._services.catalogue.reading() as db:
                changed = office_files_edition(db) != self._edition
            if changed:
                self.reload()

    def catch_up(self) -> None:
        """Brings the indexes, the glossary and the calibration up to date with the catalogue."""
        self._services.indexes.current()
        self.follow()

    @property
    def search(self) -> ProseSearch:
        return ProseSearch(self.glossary, self.language_model, self.calibration)

    def understand(self, text: str) -> Question:
        """Parses a question, with the glossary as it is now. One that is too long is left unparsed."""
        if len(text) > MAX_QUESTION:
            return Question(text, language_of(text), text, words=(), concepts=())
        self.follow()
        return understand(text, self.glossary, Lexicon(self._services.indexes.current().words))

    def find(self, question: Question, in_force: InForce) -> Outcome:
        found = self.look_up(question, in_force)
        if isinstance(found, tuple):
            with self.limiter.turn():
                found = self.search.answer(*found, in_force.day)
        return with_cautions(found, in_force, self.scoped_search(in_force))

    def look_up(self, question: Question, in_force: InForce) -> Outcome | tuple[Question, ScopedSearch]:
        """The outcome, if no search is needed; otherwise what to search for, and where."""
        if len(question.text) > MAX_QUESTION:
            return Refused("not_found", ("too_long",), {"limit": str(MAX_QUESTION)})
        if not question.words:
            return Refused("not_found", ("no_question",))
        scoped_search, headings = self.scoped_search(in_force), partial(self._headings, in_force)
        named = NumberLookUp(ReferenceIndex(scoped_search), in_force, self.understand, headings).look_up(
            question
        )
        if isinstance(named, Within):
            question, scoped_search = self.understand(named.question), scoped_search.within(named.documents)
        elif named:
            return named
        if not question.concepts:
            return Refused("not_found", ("not_found",))
        return (
            _withdrawn_product(question, in_force)
            or look_up_dose(question, scoped_search, self.glossary)
            or (question, scoped_search)
        )

    def stages(self, text: str, in_force: InForce) -> dict[str, list[int]]:
        """The passages that each stage of a search puts first, for measuring them apart."""
        scoped_search, search = self.scoped_search(in_force), self.search
        question = self.understand(text)
        gathered = search.gather(question, scoped_search, in_force.day)
        found, shortlist = gathered.retrieval, gathered.shortlist
        rankings = {"bm25": found.by_words, "vectors": found.by_meaning, "fusion": found.fused}
        stages = {name: [at for at, _ in ranking] for name, ranking in rankings.items()}
        ordered = rank(shortlist, search.ranking).candidates if shortlist else []
        best = [candidate.quote.source.id for candidate in (*ordered, *gathered.passed_over)]
        stages["reranking"] = list(dict.fromkeys([*best, *stages["fusion"]]))
        if self.language_model:
            read = rank(search.read(question, ordered), search.ranking).candidates if ordered else []
            stages["language model"] = list(
                dict.fromkeys([*(c.quote.source.id for c in read), *stages["reranking"]])
            )
        return stages

    def scoped_search(self, in_force: InForce) -> ScopedSearch:
        return ScopedSearch(self._services, self._services.indexes.current(), in_force.answering)

    def basis(self) -> dict[str, str | None]:
        return {
            **self.models,
            "reader": self.language_model.fingerprint if self.language_model else None,
            "calibration": self.calibration.name if self.calibration else None,
        }

    def close(self) -> None:
        if self.language_model:
            self.language_model.close()

    def _headings(self, in_force: InForce, documents: Sequence[Document]) -> list[StoredPassage]:
        """A document's first passage is its heading. It is shown even when the document is replaced."""
        shown = [d for d in documents if d.passages and d.id not in in_force.copy_of]
        ids = [d.passages[0] for d in shown if d.passages[0] not in in_force.withheld]
        with self._services.catalogue.reading() as db:
            found = passages_by_id(db, ids)
        return [found[at] for at in ids if at in found]


def _withdrawn_product(question: Question, in_force: InForce) -> Refused | None:
    if any(concept.is_among("ban-talk") for concept in question.concepts):
        return None
    for withdrawn in in_force.products:
        if withdrawn.applies_to(question.written) or withdrawn.applies_to(question.text):
            return Refused(
                "withdrawn", ("withdrawn",), {"name": str(withdrawn.use), "reason": withdrawn.reason}
            )
    return None
