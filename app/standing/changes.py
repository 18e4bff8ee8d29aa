"""What has happened to a passage since it was quoted."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from sqlalchemy import Connection, select

from app.standing.affected_passages import same_text
from index.catalogue.documents import Document, load_document
from index.catalogue.in_force import InForce
from index.catalogue.passages import StoredPassage, passages_by_id, passages_of
from index.catalogue.schema import withdrawals, withheld
from index.catalogue.withdrawals import HOLDING
from index.language.tokens import words


@dataclass(frozen=True)
class PassageChange:
    kind: Literal["withdrawn", "replaced", "expired", "amended", "banned", "corrected"]
    reason: str = ""
    # Where to read what holds now.
    document: Document | None = None
    page: int = 1


class ChangeFinder:
    def __init__(self, db: Connection, in_force: InForce) -> None:
        self._db, self._in_force = db, in_force
        self._current: dict[int, list[StoredPassage]] = {}

    def since(self, quoted: StoredPassage, given_with: Collection[int] = ()) -> PassageChange | None:
        """What has changed about a quoted passage, if anything.

        An amendment or a ban entry is no news if its document is among `given_with`.
        """
        standing = self._in_force.standings[quoted.document.id]
        if standing.state == "withdrawn":
            return PassageChange("withdrawn", standing.reason or "")
        if quoted.id in self._in_force.withheld:
            reasons = (
                select(withdrawals.c.reason).join(withheld).where(HOLDING, withheld.c.passage_id == quoted.id)
            )
            return PassageChange("withdrawn", self._db.scalar(reasons) or "")
        if standing.successor_id:
            return PassageChange("replaced", document=load_document(self._db, standing.successor_id))
        if standing.state == "expired":
            return PassageChange("expired")
        return self._in_part(quoted, given_with) if standing.state == "in_force" else None

    def _in_part(self, quoted: StoredPassage, given_with: Collection[int]) -> PassageChange | None:
        in_force, now = self._in_force, self._as_now_read(quoted)
        for stored in now:
            if ban := self._news([in_force.bans.get(stored.id, 0)], given_with):
                return PassageChange("banned", document=ban.document, page=ban.passage.page)
            if later := self._news(in_force.amendments.get(stored.id, ()), given_with):
                return PassageChange("amended", document=later.document, page=later.passage.page)
            if not in_force.answers(stored.id):  # Its amendment can no longer be shown.
                return PassageChange("amended")
        if now and now[0].document.id == quoted.document.id and _figures([quoted]) - _figures(now):
            return PassageChange("corrected", document=quoted.document, page=quoted.passage.page)
        return None

    def _as_now_read(self, quoted: StoredPassage) -> list[StoredPassage]:
        """The passage's text in the current reading of its document, or of the copy that is shown."""
        shown = self._in_force.copy_of.get(quoted.document.id, quoted.document.id)
        if shown == quoted.document.id and quoted.id in quoted.document.passages:
            return [quoted]
        if shown not in self._current:
            self._current[shown] = passages_of(self._db, load_document(self._db, shown))
        current, printed_at = self._current[shown], _boxes(quoted)
        # Once a figure is corrected, the next row of a table may be as like the old text as its own row is.
        in_place = [stored for stored in current if printed_at and _boxes(stored) == printed_at]
        return in_place or same_text(quoted, current)

    def _news(self, ids: Collection[int], given_with: Collection[int]) -> StoredPassage | None:
        found = passages_by_id(self._db, ids).values() if any(ids) else ()
        return next((stored for stored in found if stored.document.id not in given_with), None)


def _boxes(stored: StoredPassage) -> list[tuple[int, float, float]]:
    return [(region.page, region.left, region.top) for region in stored.passage.regions]


def _figures(found: list[StoredPassage]) -> set[str]:
    said = (
        word for stored in found for word in words(f"{stored.passage.group_heading} {stored.passage.text}")
    )
    return {word for word in said if word[0].isdigit()}
