"""What is sent. A message names what it quotes, so that its standing can be checked at every send."""

from typing import Literal

from pydantic import BaseModel

from index.catalogue.standing import Shelf
from index.language.languages import Language

Channel = Literal["text", "web", "sms", "whatsapp"]
Kind = Literal["reply", "emergency", "officer", "correction"]


class Item(BaseModel, frozen=True):
    """A quote laid out for a phone, or one piece of a long one."""

    text: str
    document: str
    page: str
    citation: str
    # Whether it names a product, and so needs the safety note.
    dose: bool
    # Whether it is a row of a dose table.
    row: bool
    # Its place in the logged reply, and the passages that come before it there.
    position: int
    passage_id: int
    after: frozenset[int]

    def holds(self, shelf: Shelf) -> bool:
        return shelf.answers(self.passage_id) and self.after.issuperset(
            shelf.amendments.get(self.passage_id, ())
        )


class Answer(BaseModel, frozen=True):
    """What is still to be sent of a reply."""

    reply_id: str
    language: Language
    heading: str
    items: tuple[Item, ...]


class Message(BaseModel, frozen=True):
    # The name of the text that it is made from, by which an SMS template is chosen.
    name: str
    language: Language
    text: str
    kind: Kind = "reply"
    reply_id: str | None = None
    items: tuple[Item, ...] = ()
    # For a correction, the change that it tells of.
    cause: str | None = None
