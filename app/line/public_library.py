"""The library as a farmer may see it: public collections only, and no dose that a ban list questions."""

from sqlalchemy import Connection

from app.answer.doses.request import DoseRequest, dose_request
from app.answer.service import AnswerService
from app.line.layout import PhoneLayout
from app.line.message import Channel, Message
from app.line.texts import OFFICE_FILE, Texts
from app.services import Services
from index.catalogue.collections import public_collections
from index.catalogue.in_force import InForce, Scope
from index.catalogue.named_values import OWN, load_value
from index.language.glossary import Glossary
from index.language.languages import Language


def office_texts(services: Services) -> Texts:
    with services.catalogue.reading() as db:
        return Texts(load_value(db, OWN + OFFICE_FILE))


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

    def is_open(self) -> bool:
        with self.services.catalogue.reading() as db:
            return bool(public_collections(db))

    def request_in(self, text: str) -> DoseRequest:
        with self.services.catalogue.reading() as db:
            in_force = self.in_force(db)
        finder = self.answer_service.finder
        return dose_request(finder.understand(text, finder.scoped_search(in_force)), self.glossary)

    def layout(self, channel: Channel, language: Language) -> PhoneLayout:
        settings = self.services.settings
        segments = None if settings.sms_templates else settings.sms_segments
        return PhoneLayout(self.texts, self.glossary, language, channel, segments)

    def fixed(self, name: str, language: Language, **details: object) -> Message:
        text = self.texts.say(name, language, **details)
        kind = "emergency" if name == "emergency" else "reply"
        return Message.model_validate({"name": name, "language": language, "text": text, "kind": kind})
