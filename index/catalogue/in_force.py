"""What is in force, and so which passages may answer. Matches are stored beforehand, so loading is cheap."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import date
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, select

from index.catalogue.links import COUNTING
from index.catalogue.revisions import Revision, latest_revision
from index.catalogue.schema import amended, links, withdrawals, withheld
from index.catalogue.standing import Standing, StandingTable
from index.catalogue.withdrawals import HOLDING, load_withdrawals
from index.language.product_names import ProductUse

# An amendment that has not begun, or that was only for a time, leaves the old text as it was.
_NO_EFFECT = ("pending", "expired", "failed")


@dataclass(frozen=True)
class Scope:
    """What a question may be answered from. None means today, and every collection."""

    as_of: date | None = None
    collections: frozenset[str] | None = None
    # A farmer gets no dose for a product on a ban list until an administrator has decided.
    for_farmers: bool = False
    # The first and last dates of issue to search.
    issued: tuple[date, date] | None = None


@dataclass(frozen=True)
class WithdrawnProduct:
    use: ProductUse
    reason: str

    @property
    def product(self) -> str:
        return self.use.product

    def applies_to(self, question: str) -> bool:
        """Whether it names the product, and no crop or strength that the withdrawal leaves alone."""
        return self.use.is_named_in(question) and self.use.covers_crops_of(question) is not False


@dataclass(frozen=True, eq=False)
class InForce:
    """The library within one scope, as it stood at one revision."""

    revision: Revision
    day: date
    standings: Mapping[int, Standing]
    # Indexed by passage id.
    answering: NDArray[np.bool_]
    # From a passage that an amendment affects to the later text, which answers too, the latest first.
    amendments: Mapping[int, tuple[int, ...]]
    # From a document to the copy of it that is shown in its place.
    copy_of: Mapping[int, int]
    products: tuple[WithdrawnProduct, ...]
    # From a passage that recommends a product with an undecided ban to the ban entry, which answers too.
    bans: Mapping[int, int]
    # Withdrawn by themselves, with their page or with their product: not to be shown for any purpose.
    withheld: frozenset[int]
    # The reason, by document and page.
    withdrawn_pages: Mapping[tuple[int, int], str]

    def answers(self, passage_id: int) -> bool:
        """Whether the passage may be quoted."""
        return passage_id < len(self.answering) and bool(self.answering[passage_id])


def load_in_force(db: Connection, scope: Scope, today: date) -> InForce:
    """Works out what may answer within a scope."""
    table, day, past = StandingTable(db), scope.as_of or today, scope.as_of is not None
    standings = table.standings(today, scope.collections)
    standings_then = table.standings(day, scope.collections, past=True) if past else standings
    current = {
        document_id for document_id, standing in standings_then.items() if standing.state == "in_force"
    }
    copy_of = _copies_shown(table, standings, current)

    answering = _passages_of(table, current - copy_of.keys())
    withheld_ids = frozenset(db.scalars(select(withheld.c.passage_id).join(withdrawals).where(HOLDING)))
    answering[[passage_id for passage_id in withheld_ids if passage_id < len(answering)]] = False
    bans = _bans(db, table, answering, day if scope.for_farmers else None)
    amendments = _amendments(db, table, scope, answering, standings_then)
    if scope.issued:
        cautions = [*bans.values(), *chain.from_iterable(amendments.values())]
        _keep_issued(table, answering, scope.issued, cautions)

    holding = load_withdrawals(db, HOLDING, withdrawals.c.kind.in_(("product", "page")))
    products = tuple(
        WithdrawnProduct(withdrawal.use, withdrawal.reason)
        for withdrawal in reversed(holding)
        if withdrawal.use
    )
    pages = {
        (copy, withdrawal.page): withdrawal.reason
        for withdrawal in holding
        if withdrawal.page and withdrawal.document_id
        for copy in table.copies(withdrawal.document_id)
    }
    return InForce(
        latest_revision(db),
        day,
        standings,
        answering,
        amendments,
        copy_of,
        products,
        bans,
        withheld_ids,
        pages,
    )


def _passages_of(table: StandingTable, ids: Collection[int]) -> NDArray[np.bool_]:
    """A mask, by passage id, of these documents' current passages."""
    rows = table.rows
    theirs = np.zeros(max((row.first_passage + row.passages for row in rows.values()), default=0), bool)
    for row in map(rows.__getitem__, ids):
        theirs[row.first_passage : row.first_passage + row.passages] = True
    return theirs


def _keep_issued(
    table: StandingTable, answering: NDArray[np.bool_], issued: tuple[date, date], cautions: list[int]
) -> None:
    """Narrows `answering` to the documents issued between two days.

    Amendments and ban entries stay whatever their date, so that nothing is shown without them.
    """
    rows = table.rows.values()
    answering &= _passages_of(
        table, [row.id for row in rows if row.date and issued[0] <= row.date <= issued[1]]
    )
    answering[cautions] = True


def _copies_shown(table: StandingTable, visible: Collection[int], current: Collection[int]) -> dict[int, int]:
    """From a document to the copy that is shown in its place.

    Of each set that is the one in force that needed no OCR, or else the first to be added.
    """
    copy_of = {}
    for document_id in table.copied:
        if document_id in visible:
            seen = (copy for copy in table.copies(document_id) if copy in visible)
            best = min(seen, key=lambda copy: (copy not in current, table.rows[copy].scanned, copy))
            if best != document_id:
                copy_of[document_id] = best
    return copy_of


def _bans(
    db: Connection, table: StandingTable, answering: NDArray[np.bool_], farmers_day: date | None
) -> dict[int, int]:
    """From a dose to the undecided ban entry that must go with it.

    For farmers it takes the dose out of `answering` instead, whichever collection the ban list is in.
    """
    entry = withdrawals.c["document_id", "passage_id"]
    proposed = (
        select(withheld.c.passage_id, *entry).join(withdrawals).where(withdrawals.c.state == "proposed")
    )
    bans: dict[int, int] = {}
    for dose, ban_list, ban in db.execute(proposed.order_by(withdrawals.c.id)):
        if dose < len(answering) and answering[dose]:
            if farmers_day:
                answering[dose] = table.standing(ban_list, farmers_day, None).state != "in_force"
            elif answering[ban]:
                bans.setdefault(dose, ban)
    return bans


def _amendments(
    db: Connection,
    table: StandingTable,
    scope: Scope,
    answering: NDArray[np.bool_],
    then: Mapping[int, Standing],
) -> dict[int, tuple[int, ...]]:
    """From an amended passage to its later text.

    Text whose amendment can no longer be shown is taken out of `answering`, rather than appear as if
    unchanged.
    """
    amending = select(links.c.later_id, links.c.earlier_id).where(COUNTING).filter_by(kind="amends")
    counting = set(map(tuple, db.execute(amending)))
    later_text: dict[int, list[int]] = defaultdict(list)
    rows = db.execute(select(amended).order_by(amended.c.position)).all()
    for row in sorted(rows, key=lambda row: table.rows[row.later_id].date or date.min, reverse=True):
        shared = table.shared(row.later_id, row.earlier_id)
        together = shared if scope.collections is None else shared & scope.collections
        linked = (row.later_id, row.earlier_id) in counting or row.later_id == row.earlier_id
        if linked and together and answering[row.passage_id] and then[row.later_id].state not in _NO_EFFECT:
            later_text[row.passage_id].append(row.later_passage_id)
    shown = answering.copy()
    while True:
        amendments = {old: _still_answering(new, answering) for old, new in later_text.items()}
        answering[[old for old, new in amendments.items() if not new]] = False
        if np.array_equal(shown, answering):
            return {old: new for old, new in amendments.items() if new}
        shown = answering.copy()


def _still_answering(passage_ids: list[int], answering: NDArray[np.bool_]) -> tuple[int, ...]:
    return tuple(dict.fromkeys(passage_id for passage_id in passage_ids if answering[passage_id]))
