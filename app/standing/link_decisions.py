"""Listing the links between documents, and an administrator's say over them."""

from collections.abc import Collection

from pydantic import BaseModel
from sqlalchemy import Connection

from app.services import Services
from app.standing.linking import find_amended
from app.standing.withholding import withhold_parts
from index.catalogue import links, schema
from index.catalogue.audit import Act
from index.catalogue.collections import collections_of
from index.catalogue.documents import documents_by_id, load_document
from index.catalogue.links import Link, LinkKind, LinkState
from index.errors import InvalidRequestError, NotFoundError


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


def count_proposed_links(db: Connection) -> int:
    return len(links.load_links(db, schema.links.c.state == "proposed"))


def replacement_history(db: Connection, document_id: int, visible: Collection[int]) -> list[Link]:
    """The links to a document's forebears and successors, and to whatever amends or copies it.

    Its successors' other forebears are left out, and so are documents that are not `visible`.
    """
    counting = [
        link for link in links.load_links(db, links.COUNTING) if all(end in visible for end in link.ends)
    ]
    found = [link for link in counting if document_id in link.ends]
    for near, far in ((0, 1), (1, 0)):
        reached, edge = {document_id}, {document_id}
        while edge:
            steps = [link for link in counting if link.kind == "replaces" and link.ends[near] in edge]
            edge = {link.ends[far] for link in steps} - reached
            reached |= edge
            found += steps
    return list(dict.fromkeys(found))


def decide_link(services: Services, link_id: int, confirm: bool, why: str, by: str) -> ListedLink:
    """Confirms a link, or undoes it."""
    with services.acting(by) as (db, act):
        decided = links.decide(db, find_link(db, link_id), "confirmed" if confirm else "undone", why, act)
        return _apply(db, decided)


def make_link(
    services: Services, later_id: int, kind: LinkKind, earlier_id: int, why: str, by: str
) -> ListedLink:
    """States that one document replaces, amends or copies another."""
    with services.acting(by) as (db, act):
        return add_link(db, later_id, kind, earlier_id, why, act)


def add_link(
    db: Connection, later_id: int, kind: LinkKind, earlier_id: int, why: str, act: Act
) -> ListedLink:
    """`make_link` within a larger transaction, such as that of a sheet's row."""
    later, earlier = load_document(db, later_id), load_document(db, earlier_id)
    collections = collections_of(db, [later_id, earlier_id])
    if kind != "copies" and collections[later_id].isdisjoint(collections[earlier_id]):
        raise InvalidRequestError(f"{later.file} and {earlier.file} are in no collection together.")
    return _apply(
        db, links.state_link(db, later_id, earlier_id, kind, why or "Stated by an administrator.", act)
    )


def _apply(db: Connection, link: Link) -> ListedLink:
    """Works out which passages a new or decided link affects."""
    find_amended(db, link)
    if link.kind == "copies":
        withhold_parts(db, link.ends)
    return _listed(db, [link])[0]


def _listed(db: Connection, found: list[Link]) -> list[ListedLink]:
    documents = documents_by_id(db, (end for link in found for end in link.ends))
    return [
        ListedLink(**vars(link), later=documents[link.later_id].file, earlier=documents[link.earlier_id].file)
        for link in found
    ]
