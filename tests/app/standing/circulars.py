"""Small documents of known standing, and ways to look at it."""

from datetime import date

from app.library.reading import store_reading
from app.standing import link_decisions, withdrawing
from app.standing.targets import Target
from index.catalogue.audit import Act
from index.catalogue.documents import load_document, load_pages
from index.catalogue.in_force import Scope, load_in_force
from index.catalogue.passages import passages_by_id, passages_of
from index.reading import Cell, Passage, Reading
from tests.library import add_document

RULES = (
    "2. Tenant farmers and sharecroppers are eligible on a declaration witnessed by two neighbours.",
    "3. No collateral is taken on a crop loan of up to ₹ 1,00,000 per borrower.",
    "4. A branch decides a complete application within nine working days and gives its reasons in writing.",
)


def circular(services, year, *texts, file=None, **facts):
    usual = {"title": f"Notice of {year}", "numbers": (f"KCB/AGR/{year}/01",), "date": date(year, 4, 1)}
    heading = Passage("prose", f"KCB/AGR/{year}/01", "", 1, 1, part="heading")
    return add_document(services, file or f"{year}.pdf", heading, *texts, **usual | facts)


def supersedes(year):
    return f"This circular supersedes circular KCB/AGR/{year}/01 dated April 1, {year}."


def dose(product, crop, page=1):
    cells = (Cell("Crop", crop), Cell("Pest", "Fruit borer"), Cell("Dose (ml/ha)", "400"))
    text = " | ".join(f"{cell.heading}: {cell.text}" for cell in cells)
    return Passage("row", text, product, page, page, group_heading=product, cells=cells)


def in_force(services, **scope):
    with services.catalogue.reading() as db:
        return load_in_force(db, Scope(**scope), services.today())


def states(services, **scope):
    return [standing.state for _, standing in sorted(in_force(services, **scope).standings.items())]


def answering(services, **scope):
    """The group heading and text of each passage that may answer, headings apart."""
    with services.catalogue.reading() as db:
        found = passages_by_id(db, in_force(services, **scope).answering.nonzero()[0].tolist()).values()
    return [
        f"{s.passage.group_heading} {s.passage.text}".strip() for s in found if s.passage.part != "heading"
    ]


def links(services):
    with services.catalogue.reading() as db:
        return sorted((row.later, row.kind, row.earlier, row.state) for row in link_decisions.list_links(db))


def do(services, function, *arguments):
    """Calls one of the functions that take a transaction first, and who acts last."""
    with services.catalogue.writing() as db:
        return function(db, *arguments, Act("registrar", services.now()))


def withdraw(services, document=None, **part):
    return withdrawing.withdraw(services, Target(document and document.id, **part), "Wrong", "registrar")


def reinstate(services, document=None, **part):
    return withdrawing.reinstate(services, Target(document and document.id, **part), "", "registrar")


def read_again(services, document, *passages):
    """Gives the document new passage ids, and these passages if any are given."""
    with services.catalogue.reading() as db:
        document = load_document(db, document.id)
        same = tuple(stored.passage for stored in passages_of(db, document))
        pages = tuple(load_pages(db, document.id))
    store_reading(services, document, Reading(document.as_read, pages, passages or same))
    with services.catalogue.reading() as db:
        return load_document(db, document.id)
