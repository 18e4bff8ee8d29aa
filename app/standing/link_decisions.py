"""An administrator's say over links and over a document's facts."""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel
from sqlalchemy import Connection

from app.standing.linking import find_amended
from app.standing.on_publish import refresh_standing
from app.standing.withholding import withhold_parts
from index.catalogue import links, schema
from index.catalogue.audit import Act, record
from index.catalogue.collections import collections_of
from index.catalogue.documents import Document, correct, documents_by_id, load_document
from index.catalogue.links import Link, LinkKind, LinkState
from index.errors import NotFoundError, SandarbhError


class ListedLink(BaseModel):
    id: int
    later_id: int
    later: str
    kind: LinkKind
    earlier_id: int
    earlier: str
    state: LinkState
    evidence: str


def list_links(
    db: Connection, document_id: int | None = None, state: LinkState | None = None
) -> list[ListedLink]:
    found = links.load_links(db) if document_id is None else links.links_of(db, document_id)
    return _listed(db, [link for link in found if state in (None, link.state)])


def find_link(db: Connection, link_id: int) -> Link:
    for link in links.load_links(db, schema.links.c.id == link_id):
        return link
    raise NotFoundError(f"There is no link {link_id}.")


def decide_link(db: Connection, link_id: int, confirm: bool, why: str, act: Act) -> ListedLink:
    return _follow(
        db, links.decide(db, find_link(db, link_id), "confirmed" if confirm else "undone", why, act)
    )


def make_link(
    db: Connection, later_id: int, kind: LinkKind, earlier_id: int, why: str, act: Act
) -> ListedLink:
    later, earlier = load_document(db, later_id), load_document(db, earlier_id)
    collections = collections_of(db, [later_id, earlier_id])
    if kind != "copies" and collections[later_id].isdisjoint(collections[earlier_id]):
        raise SandarbhError(f"{later.file} and {earlier.file} are in no collection together.")
    return _follow(
        db, links.state_link(db, later_id, earlier_id, kind, why or "Stated by an administrator.", act)
    )


def correct_facts(
    db: Connection, document_id: int, given: Mapping[str, Any], why: str, act: Act
) -> list[Document]:
    """Returns the document if it must now be embedded again, under its new title."""
    before = load_document(db, document_id)
    if not correct(db, document_id, given):
        return []
    changes = "; ".join(f"{name} = {_shown(value)}" for name, value in given.items())
    record(db, act, "corrected", changes, document_id=document_id, why=why)
    refresh_standing(db, document_id, act.time)
    after = load_document(db, document_id)
    return [after] if after.passages and after.facts.title != before.facts.title else []


def _shown(value: Any) -> str:
    return "(taken back)" if value is None else ", ".join(value) if isinstance(value, list) else str(value)


def _follow(db: Connection, link: Link) -> ListedLink:
    find_amended(db, link)
    if link.kind == "copies":
        withhold_parts(db, link.ends)
    return _listed(db, [link])[0]


def _listed(db: Connection, found: list[Link]) -> list[ListedLink]:
    documents = documents_by_id(db, (at for link in found for at in link.ends))
    return [
        ListedLink(**vars(link), later=documents[link.later_id].file, earlier=documents[link.earlier_id].file)
        for link in found
    ]
