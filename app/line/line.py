"""Takes a message from any channel through one turn of the conversation, and stores what comes of it."""

from collections.abc import Callable
from contextlib import ExitStack
from datetime import datetime

from sqlalchemy import Connection, delete, insert, select

from app.answer.service import AnswerService
from app.line.conversation import Conversation, Turn, language_for
from app.line.gateways.gateway import Gateway
from app.line.gateways.kannel import configured_kannel
from app.line.gateways.whatsapp import configured_whatsapp
from app.line.intents import command_in, is_emergency, mentions
from app.line.key import open_vault
from app.line.message import Channel, Message
from app.line.outbox import OUTBOX_JOB, Outbox
from app.line.people import People, Person
from app.line.privacy import erase
from app.line.public_library import PublicLibrary
from app.line.rate_limit import count_message, is_flooding
from app.line.voice.listener import Listener, RecordingError
from app.services import Services
from index.catalogue.schema import replies, waiting
from index.errors import SandarbhError
from index.language.languages import Language, language_of

# Enough of an overlong message to find an emergency in.
_MAX_CHARACTERS_READ = 4096
# A mobile operator puts many phones behind one network address.
_PHONES_AT_AN_ADDRESS = 10

INBOX_JOB, RECORDINGS_JOB = "inbox", "recordings"

Step = Callable[[Person], Turn]


class FarmersLine:
    def __init__(self, services: Services, answer_service: AnswerService) -> None:
        settings = services.settings
        self.services = services
        self.library = PublicLibrary(services, answer_service)
        self.vault = open_vault(services)
        self.people = People(self.vault)
        self.kannel, self.whatsapp = configured_kannel(settings), configured_whatsapp(settings)
        offered: dict[Channel, Gateway | None] = {"sms": self.kannel, "whatsapp": self.whatsapp}
        self.gateways = {channel: gateway for channel, gateway in offered.items() if gateway}
        self.outbox = Outbox(self.library, self.vault, self.people, self.gateways)
        self.listener = Listener(settings) if settings.voice else None
        self._limiter = answer_service.finder.limiter

    def wake_workers(self) -> None:
        """Tells the jobs that run the inbox and the outbox that there is work."""
        for job in (OUTBOX_JOB, INBOX_JOB, RECORDINGS_JOB):
            self.services.wake_job(job)

    def reply(self, channel: Channel, address: str, text: str, network: str | None = None) -> list[Message]:
        """Answers a message at once, for a channel that waits. `network` is an address with its own limit."""
        text = clean(text)
        urgent = self.emergency(channel, address, text)
        # A question about a scheme for the poisoned gets its answer too, unless that would mean waiting.
        if urgent and not (mentions("schemes", text) and self._limiter.running < self._limiter.at_once):
            return urgent
        try:
            if self.is_over_limit(channel, address, network) and not is_leaving(text):
                return urgent or [self.fixed_for("too_many", channel, address, text)]
            return urgent + self.turn(channel, address, self.services.now(), self.reading(text))
        except SandarbhError:
            if urgent:
                return urgent
            raise

    def emergency(self, channel: Channel, address: str, text: str) -> list[Message]:
        """The emergency text, if the message calls for it.

        It needs no search, no lock and no write, so nothing that is busy or down can hold it up.
        """
        if not is_emergency(text, self.library.glossary):
            return []
        return [self.fixed_for("emergency", channel, address, text)]

    def fixed_for(self, name: str, channel: Channel, address: str, text: str) -> Message:
        """One of the line's fixed texts, in the language of whoever wrote `text`."""
        try:
            language = language_for(self.person(channel, address), text)
        except SandarbhError:  # Their record is out of reach.
            language = language_of(text)
        return self.library.fixed(name, language)

    def is_over_limit(self, channel: Channel, address: str, network: str | None) -> bool:
        """Counts a message, and says whether its sender or its network address has sent too many."""
        max_messages, now = self.services.settings.line_messages_an_hour, self.services.now()
        limits = {self.people.id_of(channel, address): max_messages}
        if network is not None:
            limits[self.vault.hash("network", network)] = max_messages * _PHONES_AT_AN_ADDRESS
        with self.services.catalogue.reading() as db:
            if any(is_flooding(db, *limit, now) for limit in limits.items()):
                return True
        with self.services.catalogue.writing() as db:
            return sum(count_message(db, *limit, now) for limit in limits.items()) > 0

    def person(self, channel: Channel, address: str) -> Person:
        with self.services.catalogue.reading() as db:
            return self.people.heard_from(db, channel, address, self.services.now())

    def held_for(self, channel: Channel, address: str) -> list[Message]:
        """Notices and officers' replies, for someone who has come back without a question."""
        person = self.person(channel, address)
        if not person.knows_privacy:
            return []
        with self.services.catalogue.writing() as db:
            return self.outbox.release(db, person)

    def reading(self, text: str) -> Step:
        return lambda person: Conversation(self.library, person).read(text)

    def saying(self, name: str, **details: object) -> Step:
        return lambda person: Conversation(self.library, person).say(name, **details)

    def hearing(self, recording: bytes, language: Language) -> Step:
        """The step for a recording.

        It is transcribed now, since that is too slow to do while the person's other messages wait.
        """
        if self.listener is None:
            return self.saying("text_only")
        try:
            transcript = clean(self.listener.transcribe(recording, language))
        except RecordingError as error:
            return self.saying(error.text, seconds=self.services.settings.voice_seconds)
        return lambda person: Conversation(self.library, person).hear(transcript, language)

    def turn(
        self,
        channel: Channel,
        address: str,
        heard_at: datetime,
        step: Step,
        finish: Callable[[Connection], object] = lambda _: None,
    ) -> list[Message]:
        """Runs one step of a person's conversation, and stores what comes of it.

        Returns what the caller must pass on itself: nothing, if the channel has a gateway.
        """
        with ExitStack() as held:
            theirs = ("turn", self.people.id_of(channel, address))
            if not held.enter_context(self.services.catalogue.claiming(*theirs)):
                with self._limiter.standing_aside():
                    held.enter_context(self.services.catalogue.holding(*theirs))
            with self.services.catalogue.reading() as db:
                person = self.people.heard_from(db, channel, address, heard_at)
            was_stopped = person.stopped
            turn = step(person)
            with self.services.catalogue.writing() as db:
                finish(db)
                messages = self._store(db, person, turn, stopping=person.stopped and not was_stopped)
        self.wake_workers()
        return messages

    def _store(self, db: Connection, person: Person, turn: Turn, *, stopping: bool) -> list[Message]:
        if stopping:
            self.outbox.hold_unasked(db, person)
        held = [] if stopping else self.outbox.release(db, person)
        messages = turn.messages
        if turn.erase:
            self.outbox.disown_notices(db, person)
            erase(db, person.id)
        else:
            if not person.knows_privacy:
                days = self.services.settings.line_keep_days
                name = "privacy_web" if person.channel == "web" else "privacy"
                messages = [*messages, self.library.fixed(name, person.language, days=days)]
            person.knows_privacy = True
            self.people.save(db, person)
        if turn.for_staff:
            _wait_for_staff(db, person, *turn.for_staff)
        if person.channel not in self.gateways:
            checked = [self.outbox.as_it_stands(db, message) for message in messages]
            return held + [message for message in checked if message]
        for message in messages:
            self.outbox.put(db, person, message, erased=turn.erase)
        return []


def clean(text: str) -> str:
    """The text on one line, cut short if it is very long.

    A lone surrogate can arrive in JSON, and nothing downstream can encode one.
    """
    return " ".join(text[:_MAX_CHARACTERS_READ].encode(errors="replace").decode().replace("\0", " ").split())


def is_leaving(text: str) -> bool:
    """Whether it asks to stop the messages or to be erased, which even someone over the limit may do."""
    found = command_in(text)
    return found is not None and found[0] in ("stop", "erase")


def _wait_for_staff(db: Connection, person: Person, reply_id: str, why: str) -> None:
    """Queues a question for an officer.

    Asking again replaces the earlier question, so that nobody answers it twice.
    """
    question = db.scalar(select(replies.c.question).filter_by(id=reply_id))
    same = (
        select(replies.c.id).join(waiting).where(replies.c.asker == person.id, replies.c.question == question)
    )
    db.execute(delete(waiting).where(waiting.c.reply_id.in_(db.scalars(same).all())))
    db.execute(insert(waiting).values(reply_id=reply_id, why=why))
