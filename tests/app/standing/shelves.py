"""Small documents of known standing, and ways to look at it."""

from datetime import date

from app.adding.reading import store_reading
from app.standing import deciding, withdrawing
from index.catalogue.audit import Act
from index.catalogue.documents import load_document, load_pages
from index.catalogue.passages import passages_by_id, passages_of
from index.catalogue.standing import Scope, load_shelf
from index.reading import Cell, Passage, Reading
from tests.library import shelve

RULES = (
    "2. Tenant farmers and sharecroppers are eligible on a declaration witnessed by two neighbours.",
    "3. No collateral is taken on a crop loan of up to ₹ 1,00,000 per borrower.",
    "4. A branch decides a complete application within nine working days and gives its reasons in writing.",
)


def circular(office, year, *texts, file=None, **facts):
    usual = {"title": f"Notice of {year}", "numbers": (f"KCB/AGR/{year}/01",), "date": date(year, 4, 1)}
    heading = Passage("prose", f"KCB/AGR/{year}/01", "", 1, 1, part="heading")
    return shelve(office, file or f"{year}.pdf", heading, *texts, **usual | facts)


def supersedes(year):
    return f"This circular supersedes circular KCB/AGR/{year}/01 dated April 1, {year}."


def dose(product, crop, page=1):
    cells = (Cell("Crop", crop), Cell("Pest", "Fruit borer"), Cell("Dose (ml/ha)", "400"))
    text = " | ".join(f"{cell.heading}: {cell.text}" for cell in cells)
    return Passage("row", text, product, page, page, band=product, cells=cells)


def shelf(office, **scope):
    with office.catalogue.reading() as db:
        return load_shelf(db, Scope(**scope), office.today())


def states(office, **scope):
    return [standing.state for _, standing in sorted(shelf(office, **scope).standings.items())]


def answering(office, **scope):
    """The band and text of each passage that may answer, headings apart."""
    with office.catalogue.reading() as db:
        found = passages_by_id(db, shelf(office, **scope).answering.nonzero()[0].tolist()).values()
    return [f"{s.passage.band} {s.passage.text}".strip() for s in found if s.passage.part != "heading"]


def links(office):
    with office.catalogue.reading() as db:
        return sorted((row.later, row.kind, row.earlier, row.state) for row in deciding.list_links(db))


def do(office, function, *arguments):
    """Calls one of the functions that take a transaction first, and who acts last."""
    with office.catalogue.writing() as db:
        return function(db, *arguments, Act("registrar", office.now()))


def withdraw(office, document=None, **part):
    return do(office, withdrawing.withdraw, withdrawing.Target(document and document.id, **part), "Wrong")


def reinstate(office, document=None, **part):
    return do(office, withdrawing.reinstate_target, withdrawing.Target(document and document.id, **part), "")


def read_again(office, document, *passages):
    """Gives the document new passage ids, and these passages if any are given."""
    with office.catalogue.reading() as db:
        document = load_document(db, document.id)
        same = tuple(stored.passage for stored in passages_of(db, document))
        pages = tuple(load_pages(db, document.id))
    store_reading(office, document, Reading(document.as_read, pages, passages or same))
    with office.catalogue.reading() as db:
        return load_document(db, document.id)
