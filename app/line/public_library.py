"""The library as a farmer may see it: public collections only, and no dose that a ban list questions."""

from sqlalchemy import Connection, select

from app.answer.service import AnswerService
from app.line.layout import PhoneLayout
from app.line.message import Channel, Message
from app.line.texts import OFFICE_FILE, Texts
from app.services import Services
from index.catalogue.collections import public_collections
from index.catalogue.in_force import InForce, Scope
from index.catalogue.office_files import load_office_file
from index.catalogue.schema import people
from index.language.glossary import Glossary
from index.language.languages import Language


def office_texts(services: Services) -> Texts:
    with services.catalogue.reading() as db:
        return Texts(load_office_file(db, OFFICE_FILE))


class PublicLibrary:
    def __init__(self, services: Services, answer_service: AnswerService) -> None:
        self.services = services
        self.answer_service = answer_service
        self.texts = office_texts(services)

    @property
    def glossary(self) -> Glossary:
        return self.answer_service.finder.glossary

    def scope(self, db: Connection) -> Scope:
        return Scope(collections=public_collections(db), for_farmers=True)

    def in_force(self, db: Connection) -> InForce:
        return self.answer_service.in_force(db, self.scope(db))

    def in_force_now(self) -> InForce:
        with self.services.catalogue.reading() as db:
            return self.in_force(db)

    def is_open(self) -> bool:
        with self.services.catalogue.reading() as db:
            return bool(public_collections(db))

    def layout(self, channel: Channel, language: Language) -> PhoneLayout:
        settings = self.services.settings
        segments = None if settings.sms_templates else settings.sms_segments
        return PhoneLayout(self.texts, self.glossary, language, channel, segments)

    def fixed(self, name: str, language: Language, **details: object) -> Message:
        text = self.texts.say(name, language, **details)
        kind = "emergency" if name == "emergency" else "reply"
        return Message.model_validate({"name": name, "language": language, "text": text, "kind": kind})


def line_is_in_use(db: Connection) -> bool:
    return bool(public_collections(db) or db.scalar(select(people.c.id).limit(1)))
