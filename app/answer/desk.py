"""Takes a question and sends a reply, having checked once more that all of it is still in force."""

import threading
from collections import OrderedDict
from dataclasses import replace
from datetime import date

from prometheus_client import Counter
from sqlalchemy import Connection

from app.answer.finder import LONGEST_QUESTION, Finder
from app.answer.log import Asking, log_reply, new_reply_id
from app.answer.messages import message
from app.answer.outcome import Answered, Outcome, Quote, Refused
from app.answer.reply import Reply, SentQuote
from app.office import Office
from index.catalogue.changes import has_happened, latest_change
from index.catalogue.standing import Scope, Shelf, load_shelf
from index.errors import SandarbhError
from index.language.languages import language_of

# Each attempt is spoilt only by another withdrawal of something that it found.
_ATTEMPTS = 5
_SHELVES_KEPT = 16
_REPLIES = Counter("sandarbh_replies", "Replies, on every channel.", ["status"])


class LibraryChangingError(SandarbhError):
    pass


class Desk:
    def __init__(self, office: Office) -> None:
        self.finder = Finder(office)
        self._office = office
        self._shelves: OrderedDict[tuple[Scope, date], Shelf] = OrderedDict()
        self._lock = threading.Lock()

    def ask(self, asking: Asking) -> Reply:
        # A lone surrogate can arrive in JSON or from a terminal, and nothing downstream can encode one.
        question = (
            asking.question[: LONGEST_QUESTION + 1].encode(errors="replace").decode().replace("\0", " ")
        )
        asking = replace(asking, question=question)
        for _ in range(_ATTEMPTS):
            with self._office.catalogue.reading() as db:
                before = self.shelf(db, asking.scope)
            outcome = self.finder.find(question, before)
            # No withdrawal can commit between this check and the logging of the reply.
            with self._office.catalogue.writing() as db:
                now = self.shelf(db, asking.scope)
                # A restore or a purge leaves the indexes with other passages than the shelf had.
                same_library = now.change == before.change or has_happened(db, before.change)
                if same_library and _still_holds(outcome, before, now):
                    return self._send(db, asking, outcome, now)
        raise LibraryChangingError(
            "The library kept changing while the question was answered. Please ask again."
        )

    def shelf(self, db: Connection, scope: Scope) -> Shelf:
        key = (scope, self._office.today())
        with self._lock:
            shelf = self._shelves.pop(key, None)
            if shelf is None or shelf.change != latest_change(db):
                shelf = load_shelf(db, scope, key[1])
            self._shelves[key] = shelf
            if len(self._shelves) > _SHELVES_KEPT:
                self._shelves.popitem(last=False)
            return shelf

    def close(self) -> None:
        self.finder.close()

    def _send(self, db: Connection, asking: Asking, outcome: Outcome, shelf: Shelf) -> Reply:
        language = language_of(asking.question)
        quotes = outcome.quotes if isinstance(outcome, Answered) else ()
        nearest = tuple(map(Quote.whole, outcome.nearest))
        refusal = outcome if isinstance(outcome, Refused) else None
        reply = Reply(
            id=new_reply_id(db),
            status=refusal.status if refusal else "answered",
            language=language,
            message=" ".join(message(name, language, refusal.details) for name in refusal.messages)
            if refusal
            else "",
            confidence=round(outcome.confidence, 3),
            quotes=[SentQuote.of(quote, shelf) for quote in quotes],
            passages=[SentQuote.of(quote, shelf) for quote in nearest],
        )
        log_reply(db, asking, reply, quotes + nearest, self.finder.basis(), self._office.now())
        _REPLIES.labels(reply.status).inc()
        return reply


def _still_holds(outcome: Outcome, before: Shelf, now: Shelf) -> bool:
    quoted = [quote.source for quote in outcome.quotes] if isinstance(outcome, Answered) else []
    return now.products == before.products and all(
        now.answers(shown.id) == before.answers(shown.id)
        and (shown.id in now.withheld) == (shown.id in before.withheld)
        and now.amendments.get(shown.id) == before.amendments.get(shown.id)
        and now.bans.get(shown.id) == before.bans.get(shown.id)
        and now.standings.get(shown.document.id) == before.standings[shown.document.id]
        for shown in (*quoted, *outcome.nearest)
    )
