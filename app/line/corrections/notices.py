"""The notices that are owed to farmers. An administrator sees each one, and one confirmation sends them."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC

from sqlalchemy import Connection, func, insert, select

from app.line.corrections.causes import CorrectionCause, correction_causes
from app.line.line import FarmersLine
from app.line.message import Message
from app.line.people import Person
from app.translating import N_
from index.catalogue.audit import Act, record
from index.catalogue.revisions import latest_revision
from index.catalogue.schema import notices, people, replies
from index.errors import NotFoundError


@dataclass(frozen=True)
class CorrectionNotice:
    person: Person
    # One notice covers all of a person's replies that the cause affects.
    reply_ids: tuple[str, ...]
    message: Message
    pushed: bool


def corrections_owed(db: Connection, line: FarmersLine) -> dict[CorrectionCause, list[CorrectionNotice]]:
    """By cause, the notices that have not been sent."""
    done = {(row.cause, row.reply_id) for row in db.execute(select(notices))}
    affected: dict[CorrectionCause, dict[str, list[tuple[str, str]]]] = defaultdict(lambda: defaultdict(list))
    for cause, reply_id in correction_causes(db, line.library):
        if (cause.key, reply_id) not in done:
            reply = db.execute(select(replies.c.asker, replies.c.made_at).filter_by(id=reply_id)).one()
            made = reply.made_at.replace(tzinfo=UTC).astimezone(line.services.settings.time_zone)
            affected[cause][reply.asker].append((made.isoformat(), reply_id))
    known = line.people.load(db, [asker for askers in affected.values() for asker in askers])
    owed = {}
    for cause in sorted(affected, key=lambda cause: cause.key):
        by_asker = affected[cause]
        if askers := sorted(by_asker.keys() & known.keys()):
            owed[cause] = [_notice(line, cause, known[asker], sorted(by_asker[asker])) for asker in askers]
    return owed


def send_notices(line: FarmersLine, key: str, by: str) -> int:
    """Queues the notices for the cause with this key, and returns how many there were."""
    with line.services.catalogue.writing() as db:
        owed = corrections_owed(db, line)
        cause = next((cause for cause in owed if cause.key == key), None)
        if cause is None:
            raise NotFoundError(N_("These notices have been sent already, or the change has been undone."))
        listed = owed[cause]
        for notice in listed:
            db.execute(
                insert(notices), [{"reply_id": reply_id, "cause": key} for reply_id in notice.reply_ids]
            )
            line.outbox.put(db, notice.person, notice.message)
        subject = f"{cause.name} {cause.kind}: {len(listed)} people".strip()
        record(db, Act(by, line.services.now()), "corrections sent", subject, why=cause.reason)
    line.wake_workers()
    return len(listed)


def _notice(
    line: FarmersLine, cause: CorrectionCause, person: Person, made: list[tuple[str, str]]
) -> CorrectionNotice:
    texts, language = line.library.texts, person.language
    reply_ids = tuple(reply_id for _, reply_id in made)
    moment, latest = made[-1]
    change = texts.say(f"was_{cause.kind}", language, name=cause.name, reason=cause.reason.rstrip(".। "))
    day = "-".join(reversed(moment[:10].split("-")))
    message = Message(
        name="correction",
        language=language,
        text=texts.say("correction", language, id=latest, date=day, change=change),
        kind="correction",
        reply_id=latest,
        cause=cause.key,
    )
    return CorrectionNotice(person, reply_ids, message, line.outbox.pushes(person, message))


class OwedCount:
    """Counts the notices owed. Every administrator's page shows it, so it is counted only after a change."""

    def __init__(self, line: FarmersLine) -> None:
        self._line = line
        self._known: tuple[object, int] = (None, 0)

    def __call__(self, db: Connection) -> int:
        sizes = [db.scalar(select(func.count()).select_from(table)) for table in (notices, people)]
        key = (latest_revision(db), self._line.services.today(), sizes)
        if self._known[0] != key:
            self._known = key, sum(map(len, corrections_owed(db, self._line).values()))
        return self._known[1]
