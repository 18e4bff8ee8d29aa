"""Tries a calibration on the office's own labels in the background, and applies it when told to."""

from collections.abc import Iterator
from datetime import date
from typing import Literal

from pydantic import BaseModel
from sqlalchemy import Connection

from app.answer.service import AnswerService
from app.background import Job
from app.learning.calibrating.labels import Label
from app.learning.calibrating.scoring import Share
from app.learning.marks import marked_quotes
from app.services import Services
from app.translating import N_
from index.catalogue.audit import AUTOMATIC, record
from index.catalogue.in_force import InForce, Scope
from index.catalogue.named_values import load_value, save_value
from index.catalogue.office_files import load_office_file, save_office_file
from index.errors import InvalidRequestError, SandarbhError
from index.search.calibration import FILE_NAME, Calibration, read_calibration

_JOB = "calibrating"
# The node that is asked for a trial is woken, so this only bounds the wait if that node dies.
_IDLE_SECONDS = 60
_KEPT_AS = "calibration trial"


class Recalibration(BaseModel):
    """Kept in the catalogue, since it may be asked for on one node, tried on another and seen on a third."""

    state: Literal["idle", "wanted", "ready", "failed"] = "idle"
    tried: int = 0
    total: int = 0
    fault: str = ""
    calibration: Calibration | None = None
    before: dict[str, Share] = {}
    after: dict[str, Share] = {}
    # The models of the last trial, so that one which failed is not repeated by itself.
    refitted_for: dict[str, str] = {}

    @classmethod
    def load(cls, db: Connection) -> "Recalibration":
        return cls.model_validate_json(load_value(db, _KEPT_AS) or "{}")

    def save(self, db: Connection) -> None:
        save_value(db, _KEPT_AS, self.model_dump_json().encode())


def office_labels(services: Services, answer_service: AnswerService) -> list[Label]:
    """Leaves out those whose passage can no longer answer, since another may now be the right one."""
    with services.catalogue.reading() as db:
        labels = []
        for label, quote in marked_quotes(db):
            in_force = answer_service.in_force(db, Scope(label.as_of))
            if quote is None or (
                quote.source.id not in in_force.withheld
                and any(map(in_force.answers, quote.source.document.passages))
            ):
                labels.append(label)
        return labels


def calibrating_job(services: Services, answer_service: AnswerService) -> Job:
    return Job(_JOB, _IDLE_SECONDS, lambda _stopping: try_if_wanted(services, answer_service))


def want_trial(services: Services) -> None:
    """Asks the background job of any node to try a calibration."""
    with services.catalogue.writing() as db:
        if Recalibration.load(db).state != "wanted":
            Recalibration(state="wanted").save(db)
    services.wake_job(_JOB)


def try_if_wanted(services: Services, answer_service: AnswerService) -> None:
    """Tries a calibration if an administrator has asked for one, or if the office's own is outdated.

    An outdated one is refitted from the marks and applied, since the office had chosen to have its own.
    """
    with services.catalogue.claiming(_JOB) as claimed:
        with services.catalogue.reading() as db:
            trial, own = Recalibration.load(db), load_office_file(db, FILE_NAME)
        outdated = own is not None and not answer_service.finder.can_use(read_calibration(own))
        refitting = outdated and trial.refitted_for != answer_service.finder.models
        if not claimed or not (trial.state == "wanted" or refitting):
            return
        ended = Recalibration(state="failed")
        try:
            ended = _try(services, answer_service)
        except SandarbhError as error:
            ended.fault = str(error)
        finally:
            ended.refitted_for = answer_service.finder.models
            with services.catalogue.writing() as db:
                ended.save(db)
        if refitting and ended.calibration:
            apply_trial(services, ended.calibration.name, AUTOMATIC)


def apply_trial(services: Services, name: str, by: str) -> None:
    """Makes the tried calibration the office's own, if it is still the one of that name."""
    with services.acting(by) as (db, act):
        calibration = Recalibration.load(db).calibration
        if not calibration or calibration.name != name:
            raise InvalidRequestError(N_("That trial is no longer at hand. Try the calibration again."))
        record(db, act, "calibration applied", f"{name}, from {calibration.questions} labels")
        save_office_file(db, FILE_NAME, calibration.as_file())
        Recalibration().save(db)


def restore_shipped(services: Services, by: str) -> None:
    with services.acting(by) as (db, act):
        record(db, act, "calibration removed")
        save_office_file(db, FILE_NAME, None)


def _try(services: Services, answer_service: AnswerService) -> Recalibration:
    from app.learning.calibrating.proposal import propose, run_trials  # Late, since it is slow to load.

    def in_force_on(as_of: date | None) -> InForce:
        return answer_service.in_force_now(Scope(as_of))

    def counted(labels: list[Label]) -> Iterator[Label]:
        for tried, label in enumerate(labels):
            with services.catalogue.writing() as db:
                Recalibration(state="wanted", tried=tried, total=len(labels)).save(db)
            yield label

    finder = answer_service.finder
    found = propose(finder, run_trials(finder, in_force_on, counted(office_labels(services, answer_service))))
    return Recalibration(state="ready", calibration=found.calibration, before=found.before, after=found.after)
