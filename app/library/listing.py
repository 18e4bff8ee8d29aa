"""The library's documents with their standing, as `sandarbh list` and the API give them."""

import datetime

from pydantic import BaseModel

from app.services import Services
from index.catalogue.documents import load_documents
from index.catalogue.in_force import Scope, load_in_force
from index.catalogue.standing import StandingState


class ListedDocument(BaseModel):
    id: int
    file: str
    title: str
    number: str | None
    date: datetime.date | None
    pages: int
    standing: StandingState
    replaced_by: str | None
    # Why it was withdrawn, or could not be read.
    reason: str | None
    effective: datetime.date | None
    expires: datetime.date | None
    # The id of the copy that is shown in its place.
    copy_of: int | None


def list_documents(services: Services, scope: Scope) -> list[ListedDocument]:
    with services.catalogue.reading() as db:
        in_force = load_in_force(db, scope, services.today())
        return [
            ListedDocument(
                id=document.id,
                file=document.file,
                title=document.facts.title,
                number=document.number,
                date=document.facts.date,
                pages=document.pages,
                standing=standing.state,
                replaced_by=standing.replaced_by,
                reason=standing.reason,
                effective=document.effective,
                expires=document.expires,
                copy_of=in_force.copy_of.get(document.id),
            )
            for document in load_documents(db)
            if (standing := in_force.standings.get(document.id))
        ]
