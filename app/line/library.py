"""The library as a farmer may see it: public collections only, and no dose that a ban list questions."""

from sqlalchemy import Connection

from app.answer.desk import Desk
from app.answer.doses.request import DoseRequest, dose_request
from app.line.layout import Layout
from app.line.message import Channel, Message
from app.line.texts import OFFICE_FILE, Texts
from app.office import Office
from index.catalogue.collections import public_collections
from index.catalogue.kept import OWN, load_kept
from index.catalogue.standing import Scope, Shelf
from index.language.glossary import Glossary
from index.language.languages import Language


def office_texts(office: Office) -> Texts:
    with office.catalogue.reading() as db:
        return Texts(load_kept(db, OWN + OFFICE_FILE))


class PublicLibrary:
    def __init__(self, office: Office, desk: Desk) -> None:
        self.office = office
        self.desk = desk
        self.texts = office_texts(office)

    @property
    def glossary(self) -> Glossary:
        return self.desk.finder.glossary

    def scope(self, db: Connection) -> Scope:
        return Scope(collections=public_collections(db), for_farmers=True)

    def shelf(self, db: Connection) -> Shelf:
        return self.desk.shelf(db, self.scope(db))

    def is_open(self) -> bool:
        with self.office.catalogue.reading() as db:
            return bool(public_collections(db))

    def request_in(self, text: str) -> DoseRequest:
        with self.office.catalogue.reading() as db:
            shelf = self.shelf(db)
        finder = self.desk.finder
        return dose_request(finder.understand(text, finder.stacks(shelf)), self.glossary)

    def layout(self, channel: Channel, language: Language) -> Layout:
        settings = self.office.settings
        segments = None if settings.sms_templates else settings.sms_segments
        return Layout(self.texts, self.glossary, language, channel, segments)

    def fixed(self, name: str, language: Language, **details: object) -> Message:
        text = self.texts.say(name, language, **details)
        kind = "emergency" if name == "emergency" else "reply"
        return Message.model_validate({"name": name, "language": language, "text": text, "kind": kind})
