"""Finds the outcome of a question: a look-up where one will do, and otherwise a search."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from app.answer.approved.look_up import approved_for
from app.answer.cautions import with_cautions
from app.answer.doses.look_up import lacks_what_is_asked, look_up_dose
from app.answer.doses.matching import stored_dose
from app.answer.for_farmers import for_farmers
from app.answer.language_model import LanguageModel
from app.answer.later_editions import with_later_edition
from app.answer.numbers import NumberLookUp, Within
from app.answer.outcome import Answered, Outcome, Refused, wholes
from app.answer.prose.deciding import rank
from app.answer.prose.feature_names import unknown_features
from app.answer.prose.search import MAX_LIKELY, ProseSearch
from app.answer.question.question import Question, understand
from app.answer.reference_index import ReferenceIndex
from app.answer.scoped_search import ScopedSearch
from app.answer.search_limiter import SearchLimiter
from app.services import Services
from app.settings import READER_OFF
from app.standing.changes import ChangeFinder
from index.catalogue.documents import Document
from index.catalogue.in_force import InForce
from index.catalogue.office_files import load_office_files, office_files_edition
from index.catalogue.passages import StoredPassage, passages_by_id
from index.language.glossary import Glossary, office_glossary
from index.language.languages import Language, language_of
from index.language.references import find_references
from index.search.calibration import Calibration, load_calibration
from index.search.lexicon import Lexicon

MAX_QUESTION = 1000
_APPROVED_CACHED = 5000
# Withdrawn or coming text is searched only if it is among this many best matches of a question's words.
_ALSO_SEARCHED_RANK = 3
_NONSENSE, _MIN_NONSENSE_LETTERS = 0.8, 80


@dataclass(frozen=True)
class SearchNeeded:
    question: Question
    scoped_search: ScopedSearch
    # What a look-up came to, which stands unless the search finds an answer.
    otherwise: Outcome | None = None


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
        self.calibration = load_calibration(files, self.can_use)
        self._edition = edition
        self._understand_approved = lru_cache(_APPROVED_CACHED)(self.understand)

    def can_use(self, calibration: Calibration) -> bool:
        """Whether a calibration was fitted on these models, and on today's features."""
        return calibration.suits(self.models) and not unknown_features(calibration)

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

    def understand(self, text: str, language: Language | None = None) -> Question:
        """Parses a question, with the glossary as it is now. One that is too long is left unparsed."""
        if len(text) > MAX_QUESTION:
            return Question(text, language_of(text), text, words=(), concepts=())
        self.follow()
        return understand(text, self.glossary, Lexicon(self._services.indexes.current().words), language)

    def find(self, question: Question, in_force: InForce) -> Outcome:
        """What may be said to whoever `in_force` is for."""
        found = self.find_for_staff(question, in_force)
        return for_farmers(found, question.crops, self.glossary) if in_force.for_farmers else found

    def find_for_staff(self, question: Question, in_force: InForce) -> Outcome:
        """With the likely passages and the doubtful ones, for someone who can check the page."""
        scoped_search = self.scoped_search(in_force)
        # What is approved holds today, and for a question that names no document.
        may_be_approved = in_force.day == self._services.today() and not find_references(question.text)
        approved = (
            approved_for(question, scoped_search, self._understand_approved) if may_be_approved else None
        )
        if approved and approved.sure and not _withdrawn_product(question, in_force):
            return with_cautions(Answered(approved.quotes, 1.0, approved.quotes), in_force, scoped_search)
        found = self._looked_up_or_searched(question, in_force)
        if isinstance(found, Refused) and found.status == "not_found":
            found = self._withdrawn_answer(question, in_force, found) or self._with_coming_rule(
                question, in_force, found
            )
        if approved and isinstance(found, Refused) and found.status == "not_found":
            ours = {quote.source.id for quote in approved.quotes}
            others = [whole for whole in wholes(found.likely) if ours.isdisjoint(q.source.id for q in whole)]
            found = replace(found, likely=(*approved.quotes, *chain.from_iterable(others[: MAX_LIKELY - 1])))
        return with_cautions(found, in_force, scoped_search)

    def _withdrawn_answer(self, question: Question, in_force: InForce, refusal: Refused) -> Refused | None:
        """The reason for a withdrawal, where the withdrawn text would have answered."""
        if not (found := self._search_also(in_force.taken_away, question, in_force)):
            return None
        offered = found.quotes if isinstance(found, Answered) else () if refusal.likely else found.likely
        if not (offered and in_force.taken_away[offered[0].source.id]):
            return None
        with self._services.catalogue.reading() as db:
            change = ChangeFinder(db, in_force).since(offered[0].source)
        details = {"name": change.name, "reason": change.reason} if change else {}
        if isinstance(found, Answered):
            return Refused("withdrawn", ("withdrawn",), details, nearest=refusal.nearest) if change else None
        return (
            replace(refusal, messages=("not_found", "maybe_withdrawn"), details=details) if change else None
        )

    def _with_coming_rule(self, question: Question, in_force: InForce, refusal: Refused) -> Refused:
        """Names a document that will answer once it takes effect."""
        found = None if in_force.for_farmers else self._search_also(in_force.coming, question, in_force)
        if not (isinstance(found, Answered) and in_force.coming[found.quotes[0].source.id]):
            return refusal
        document = found.quotes[0].source.document
        day = in_force.standings[document.id].effective
        details = {"name": document.number or document.facts.title, "day": f"{day:%d-%m-%Y}"}
        return Refused("not_found", ("coming",), details, nearest=refusal.nearest)

    def _search_also(self, more: NDArray[np.bool_], question: Question, in_force: InForce) -> Outcome | None:
        """The outcome if these passages could answer too. None if their words are not the question's."""
        if not more.any():
            return None
        everything = replace(self.scoped_search(in_force), allowed=in_force.answering | more)
        if not any(more[stored.id] for stored in everything.naming(question.concepts, _ALSO_SEARCHED_RANK)):
            return None
        return self._looked_up_or_searched(question, replace(in_force, answering=everything.allowed))

    def _looked_up_or_searched(self, question: Question, in_force: InForce) -> Outcome:
        found = self.look_up(question, in_force)
        if isinstance(found, SearchNeeded) and isinstance(found.otherwise, Refused) and in_force.for_farmers:
            found = found.otherwise
        if isinstance(found, SearchNeeded):
            with self.limiter.turn():
                searched = self.search.answer(found.question, found.scoped_search, in_force.day)
                searched = with_later_edition(searched, found.question, found.scoped_search, self.search)
            found = _better_of(searched, found.otherwise, found.question, self.glossary)
        return found

    def look_up(self, question: Question, in_force: InForce) -> Outcome | SearchNeeded:
        """The outcome, if no search is needed; otherwise what to search for, and where."""
        if len(question.text) > MAX_QUESTION:
            return Refused("not_found", ("too_long",), {"limit": str(MAX_QUESTION)})
        if not (in_force.standings or in_force.for_farmers):
            return Refused("not_found", ("no_documents",))
        if not question.words:
            return Refused("not_found", ("no_question",))
        scoped_search, headings = self.scoped_search(in_force), partial(self._headings, in_force)
        numbers = NumberLookUp(ReferenceIndex(scoped_search), in_force, self.understand, headings)
        named, otherwise = numbers.look_up(question), None
        if isinstance(named, Within):
            question, otherwise = named.question, named.otherwise
            scoped_search = scoped_search.within(named.documents)
        elif named:
            return named
        if not question.concepts:
            return Refused("not_found", ("not_found",))
        if withdrawn := _withdrawn_product(question, in_force):
            return withdrawn
        if in_force.for_farmers and _is_nonsense(question):
            return Refused("not_found", ("not_found",))
        dose = look_up_dose(question, scoped_search, self.glossary, chatty=in_force.for_farmers)
        # A crop guide may say in prose what no table does.
        return (
            dose if isinstance(dose, Answered) else SearchNeeded(question, scoped_search, dose or otherwise)
        )

    def stages(self, text: str, in_force: InForce) -> dict[str, list[int]]:
        """The passages that each stage of a search puts first, for measuring them apart."""
        scoped_search, search = self.scoped_search(in_force), self.search
        question = self.understand(text)
        gathered = search.gather(question, scoped_search, in_force.day)
        found, shortlist = gathered.retrieval, gathered.shortlist
        rankings = {"bm25": found.by_words, "vectors": found.by_meaning, "fusion": found.fused}
        stages = {name: [passage_id for passage_id, _ in ranking] for name, ranking in rankings.items()}
        ordered = rank(shortlist, search.ranking).candidates if shortlist else []
        best = [candidate.quote.source.id for candidate in ordered]
        stages["reranking"] = list(dict.fromkeys([*best, *stages["fusion"]]))
        if self.language_model:
            read = rank(search.read(question, ordered), search.ranking).candidates if ordered else []
            stages["language model"] = list(
                dict.fromkeys([*(c.quote.source.id for c in read), *stages["reranking"]])
            )
        return stages

    def scoped_search(self, in_force: InForce) -> ScopedSearch:
        return ScopedSearch(self._services, self._services.indexes.current(), in_force, in_force.answering)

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
        """A document's first passage is its heading, which is shown even when the document is replaced.

        If that has been withdrawn, the first that has not stands for it.
        """
        ids = [
            next((passage_id for passage_id in document.passages if passage_id not in in_force.withheld), 0)
            for document in documents
            if document.id not in in_force.copy_of
        ]
        with self._services.catalogue.reading() as db:
            found = passages_by_id(db, ids)
        shown = [in_force.as_shown(found[passage_id]) for passage_id in ids if passage_id in found]
        # A farmer sees no badge that says it is out of force.
        return [stored for stored in shown if in_force.answers(stored.id) or not in_force.for_farmers]


def _better_of(
    searched: Outcome, looked_up: Outcome | None, question: Question, glossary: Glossary
) -> Outcome:
    """What to reply when a search followed a look-up."""
    if looked_up is None:
        return searched
    if isinstance(looked_up, Answered):
        return searched if isinstance(searched, Answered) else looked_up
    if isinstance(searched, Refused):
        return replace(looked_up, nearest=searched.nearest, likely=searched.likely)
    # A dose that the look-up can read, it has already turned down.
    doubtful = lacks_what_is_asked(question, searched.quotes, glossary) or stored_dose(
        searched.quotes[0].source, glossary
    )
    if doubtful or looked_up.status == "clarify":
        return replace(looked_up, nearest=searched.nearest, likely=searched.quotes)
    return searched


def _is_nonsense(question: Question) -> bool:
    """Whether it is long, and hardly a word of it is known. A stranger can send that all day."""
    unknown = sum(len(concept.label) for concept in question.concepts if concept.unfamiliar)
    return unknown > max(
        _MIN_NONSENSE_LETTERS, _NONSENSE * sum(len(concept.label) for concept in question.concepts)
    )


def _withdrawn_product(question: Question, in_force: InForce) -> Refused | None:
    if any(concept.is_among("ban-talk") for concept in question.concepts):
        return None
    for withdrawn in in_force.products:
        use = withdrawn.use
        if use and any(
            use.is_asked_about(text, in_force.glossary) for text in {question.written, question.text}
        ):
            return Refused("withdrawn", ("withdrawn",), {"name": str(use), "reason": withdrawn.reason})
    return None
