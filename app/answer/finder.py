"""Finds the outcome of a question on one shelf: a look-up where one will do, and otherwise a search."""

import threading
from collections.abc import Sequence
from functools import partial

from app.answer.cautions import with_cautions
from app.answer.doses.look_up import look_up_dose
from app.answer.numbers import NumberLookUp, Within
from app.answer.outcome import Outcome, Refused
from app.answer.prose.deciding import rank
from app.answer.prose.search import ProseSearch
from app.answer.question.question import Question, understand
from app.answer.reader import Reader
from app.answer.register import Register
from app.answer.stacks import Stacks
from app.answer.turns import Turns
from app.office import Office
from app.settings import READER_OFF
from index.catalogue.documents import Document
from index.catalogue.kept import own_edition, own_files
from index.catalogue.passages import StoredPassage, passages_by_id
from index.catalogue.standing import Shelf
from index.language.glossary import office_glossary
from index.search.calibration import load_calibration
from index.search.lexicon import Lexicon

LONGEST_QUESTION = 1000


class Finder:
    def __init__(self, office: Office) -> None:
        self._office = office
        self._following = threading.Lock()
        self.turns = Turns(office.settings.searches or office.settings.threads, office.settings.most_waiting)
        office.indexes.current()
        self.models = {"embedder": office.embedder.fingerprint, "reranker": office.reranker.fingerprint}
        self.reader = None
        self.reload()  # Before the reader starts, so that a faulty glossary leaves no process behind.
        self.reader = None if office.settings.reader == READER_OFF else Reader(office.settings)

    def reload(self) -> None:
        """Takes up the office's glossary and calibration as they are now."""
        with self._office.catalogue.reading() as db:
            edition, files = own_edition(db), own_files(db)
        self.glossary = office_glossary(files)
        self.calibration = load_calibration(files, self.models)
        self._edition = edition

    def follow(self) -> None:
        """Reloads if any node has changed them."""
        with self._following:
            with self._office.catalogue.reading() as db:
                changed = own_edition(db) != self._edition
            if changed:
                self.reload()

    @property
    def search(self) -> ProseSearch:
        return ProseSearch(self.glossary, self.reader, self.calibration)

    def find(self, text: str, shelf: Shelf) -> Outcome:
        self.follow()
        stacks = self.stacks(shelf)
        found = self.look_up(text, shelf)
        if isinstance(found, tuple):
            with self.turns.turn():
                found = self.search.answer(*found, shelf.day)
        return with_cautions(found, shelf, stacks)

    def look_up(self, text: str, shelf: Shelf) -> Outcome | tuple[Question, Stacks]:
        """The outcome, if no search is needed; otherwise what to search for, and where."""
        if len(text) > LONGEST_QUESTION:
            return Refused("not_found", ("too_long",), {"limit": str(LONGEST_QUESTION)})
        stacks = self.stacks(shelf)
        question = self.understand(text, stacks)
        if not question.words:
            return Refused("not_found", ("no_question",))
        headings = partial(self._headings, shelf)
        numbers = NumberLookUp(Register(stacks), shelf, partial(self.understand, stacks=stacks), headings)
        named = numbers.look_up(question)
        if isinstance(named, Within):
            question, stacks = self.understand(named.question, stacks), stacks.within(named.documents)
        elif named:
            return named
        if not question.concepts:
            return Refused("not_found", ("not_found",))
        return (
            _withdrawn_product(question, shelf)
            or look_up_dose(question, stacks, self.glossary)
            or (question, stacks)
        )

    def stages(self, text: str, shelf: Shelf) -> dict[str, list[int]]:
        """The passages that each stage of a search puts first, for measuring them apart."""
        stacks, search = self.stacks(shelf), self.search
        question = self.understand(text, stacks)
        gathered = search.gather(question, stacks, shelf.day)
        found, shortlist = gathered.retrieval, gathered.shortlist
        rankings = {"bm25": found.by_words, "vectors": found.by_meaning, "fusion": found.fused}
        stages = {name: [at for at, _ in ranking] for name, ranking in rankings.items()}
        ordered = rank(shortlist, search.ranking).candidates if shortlist else []
        best = [candidate.quote.source.id for candidate in (*ordered, *gathered.passed_over)]
        stages["reranking"] = list(dict.fromkeys([*best, *stages["fusion"]]))
        if self.reader:
            read = rank(search.read(question, ordered), search.ranking).candidates if ordered else []
            stages["language model"] = list(
                dict.fromkeys([*(c.quote.source.id for c in read), *stages["reranking"]])
            )
        return stages

    def stacks(self, shelf: Shelf) -> Stacks:
        return Stacks(self._office, self._office.indexes.current(), shelf.answering)

    def understand(self, text: str, stacks: Stacks) -> Question:
        return understand(text, self.glossary, Lexicon(stacks.searchers.words))

    def basis(self) -> dict[str, str | None]:
        return {
            **self.models,
            "reader": self.reader.fingerprint if self.reader else None,
            "calibration": self.calibration.name if self.calibration else None,
        }

    def close(self) -> None:
        if self.reader:
            self.reader.close()

    def _headings(self, shelf: Shelf, documents: Sequence[Document]) -> list[StoredPassage]:
        """A document's first passage is its heading. It is shown even when the document is replaced."""
        shown = [d for d in documents if d.passages and d.id not in shelf.copy_of]
        ids = [d.passages[0] for d in shown if d.passages[0] not in shelf.withheld]
        with self._office.catalogue.reading() as db:
            found = passages_by_id(db, ids)
        return [found[at] for at in ids if at in found]


def _withdrawn_product(question: Question, shelf: Shelf) -> Refused | None:
    if any(concept.is_among("ban-talk") for concept in question.concepts):
        return None
    for withdrawn in shelf.products:
        if withdrawn.applies_to(question.written) or withdrawn.applies_to(question.text):
            return Refused(
                "withdrawn", ("withdrawn",), {"name": str(withdrawn.use), "reason": withdrawn.reason}
            )
    return None
