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
    # One notice covers all of a person's replies that the cause reaches.
    reply_ids: tuple[str, ...]
    message: Message
    pushed: bool


def corrections_owed(db: Connection, line: FarmersLine) -> dict[CorrectionCause, list[CorrectionNotice]]:
    done = {(row.cause, row.reply_id) for row in db.execute(select(notices))}
    reached: dict[CorrectionCause, dict[str, list[tuple[str, str]]]] = defaultdict(lambda: defaultdict(list))
    for cause, reply_id in correction_causes(db, line.library):
        if (cause.key, reply_id) not in done:
            reply = db.execute(select(replies.c.asker, replies.c.made_at).filter_by(id=reply_id)).one()
            made = reply.made_at.replace(tzinfo=UTC).astimezone(line.services.settings.time_zone)
            reached[cause][reply.asker].append((made.isoformat(), reply_id))
    people = line.people.load(db, [asker for askers in reached.values() for asker in askers])
    found = {
        cause: [_notice(line, cause, people[at], sorted(askers[at])) for at in sorted(askers) if at in people]
        for cause, askers in sorted(reached.items(), key=lambda entry: entry[0].key)
    }
    return {cause: listed for cause, listed in found.items() if listed}


def send_notices(line: FarmersLine, key: str, by: str) -> int:
    with line.services.catalogue.writing() as db:
        cause, listed = next(
            ((c, n) for c, n in corrections_owed(db, line).items() if c.key == key), (None, [])
        )
        if cause is None:
            raise NotFoundError(N_("These notices have been sent already, or the change has been undone."))
        for notice in listed:
            db.execute(insert(notices), [{"reply_id": at, "cause": key} for at in notice.reply_ids])
            line.outbox.put(db, notice.person, notice.message)
        subject = f"{cause.name} {cause.kind}: {len(listed)} people".strip()
        record(db, Act(by, line.services.now()), "corrections sent", subject, why=cause.reason)
    line.wake_workers()
    return len(listed)


def _notice(
    line: FarmersLine, cause: CorrectionCause, person: Person, made: list[tuple[str, str]]
) -> CorrectionNotice:
    texts, language = line.library.texts, person.language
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
    return CorrectionNotice(person, tuple(at for _, at in made), message, line.outbox.pushes(person, message))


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
