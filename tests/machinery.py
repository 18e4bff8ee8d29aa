"""An invented library with enough labelled questions to calibrate on."""

from itertools import product

from app.services import Services
from tests.library import add_document

THINGS = "tractor harvester sprayer trailer plough thresher pump generator tanker drone".split()  # noqa: SIM905
CHARGES = ("rent", "deposit", "penalty", "subsidy", "premium")


def add_machinery(services: Services) -> dict[str, tuple[str, ...]]:
    """Returns each question with its file and its figure, or with nothing if the library has no answer."""
    answers = {}
    for n, thing in enumerate(THINGS):
        sums = {charge: str(100 * n + k + 11) for k, charge in enumerate(CHARGES)}
        rules = (f"The {charge} for a {thing} is ₹ {rupees}." for charge, rupees in sums.items())
        add_document(services, f"{thing}.pdf", *rules, title="Machinery")
        answers |= {f"{charge} for a {thing}": (f"{thing}.pdf", rupees) for charge, rupees in sums.items()}
    absent = product(THINGS, ("colour", "weight", "speed"))
    return answers | {f"{what} of a {thing}": () for thing, what in absent}
