"""Tries a calibration on the office's own labels in the background, and applies it when told to."""

from collections.abc import Iterator
from datetime import date
from typing import TYPE_CHECKING, Literal

from app.answer.desk import Desk
from app.calibrating.labels import Label
from app.marking.marks import marked_quotes
from app.office import Office
from app.translating import N_
from index.catalogue.audit import Act, record
from index.catalogue.standing import Scope, Shelf
from index.errors import SandarbhError
from index.search.calibration import FILE_NAME

if TYPE_CHECKING:
    from app.calibrating.proposal import Proposal

CALIBRATING_JOB = "calibrating"


def office_labels(office: Office, desk: Desk) -> list[Label]:
    """Leaves out those whose passage can no longer answer, since another may now be the right one."""
    with office.catalogue.reading() as db:
        labels = []
        for label, quote in marked_quotes(db):
            shelf = desk.shelf(db, Scope(label.as_of))
            if quote is None or (
                quote.source.id not in shelf.withheld
                and any(map(shelf.answers, quote.source.document.passages))
            ):
                labels.append(label)
        return labels


class Recalibration:
    def __init__(self) -> None:
        self.state: Literal["idle", "wanted", "ready", "failed"] = "idle"
        self.tried, self.total = 0, 0
        self.proposal: Proposal | None = None
        self.fault = ""

    def want(self) -> None:
        if self.state != "wanted":
            self.state, self.proposal, self.tried, self.total = "wanted", None, 0, 0

    def run_if_wanted(self, office: Office, desk: Desk) -> None:
        if self.state != "wanted":
            return
        from app.calibrating.proposal import propose  # Late, since scikit-learn is slow to load.

        def shelf_for(as_of: date | None) -> Shelf:
            with office.catalogue.reading() as db:
                return desk.shelf(db, Scope(as_of))

        self.fault = ""
        try:
            self.proposal = propose(desk.finder, shelf_for, self._counted(office_labels(office, desk)))
        except SandarbhError as error:
            self.fault = str(error)
        finally:
            self.state = "ready" if self.proposal else "failed"

    def apply(self, office: Office, desk: Desk, name: str, act: Act) -> None:
        """`name` is of the calibration that the administrator was shown."""
        if not (proposal := self.proposal) or proposal.calibration.name != name:
            raise SandarbhError(N_("That trial is no longer at hand. Try the calibration again."))
        with office.catalogue.writing() as db:
            record(db, act, "calibration applied", f"{name}, from {proposal.calibration.questions} labels")
            proposal.calibration.save(office.settings.data / FILE_NAME)
        self.state, self.proposal = "idle", None
        desk.finder.reload()

    def _counted(self, labels: list[Label]) -> Iterator[Label]:
        self.total = len(labels)
        for label in labels:
            yield label
            self.tried += 1


def restore_shipped(office: Office, desk: Desk, act: Act) -> None:
    with office.catalogue.writing() as db:
        record(db, act, "calibration removed")
        (office.settings.data / FILE_NAME).unlink(missing_ok=True)
    desk.finder.reload()
