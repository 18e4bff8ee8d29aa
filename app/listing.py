"""The library's documents with their standing, as `sandarbh list` and the API give them."""

import datetime

from pydantic import BaseModel

from app.office import Office
from index.catalogue.documents import load_documents
from index.catalogue.standing import Scope, State, load_shelf


class Listed(BaseModel):
    id: int
    file: str
    title: str
    number: str | None
    date: datetime.date | None
    pages: int
    standing: State
    replaced_by: str | None
    # Why it was withdrawn, or could not be read.
    reason: str | None
    effective: datetime.date | None
    expires: datetime.date | None
    # The id of the copy that is shown in its place.
    copy_of: int | None


def list_documents(office: Office, scope: Scope) -> list[Listed]:
    with office.catalogue.reading() as db:
        shelf = load_shelf(db, scope, office.today())
        return [
            Listed(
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
                copy_of=shelf.copy_of.get(document.id),
            )
            for document in load_documents(db)
            if (standing := shelf.standings.get(document.id))
        ]
