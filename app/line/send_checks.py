"""What is not fit to send to someone who cannot see the page, however well it answers."""

from app.answer.doses.request import DoseRequest
from app.answer.outcome import Quote
from index.language import products
from index.language.glossary import Glossary
from index.language.tokens import words
from index.reading import Passage
from index.search.dose_rows import dose_row


def is_sound(quote: Quote) -> bool:
    """Whether a quote has no unchecked figure and, if it is a dose, names its product."""
    return not quote.unchecked and names_its_product(quote.source.passage)


def names_its_product(passage: Passage) -> bool:
    """Whether a dose row names its product. Any other passage passes.

    A group heading may have been read as only "36% SL", and no ban or withdrawal would find such a row.
    """
    row = dose_row(passage)
    if row is None:
        return True
    named = (
        word for word in words(row.product) if not (word[0].isdigit() or products.formulation_code(word))
    )
    return len("".join(named)) > len("ww")  # "w/w" is no name.


def is_for_another_crop(quote: Quote, request: DoseRequest, glossary: Glossary) -> bool:
    """Whether prose stands under a title or heading that names only other crops.

    A cotton advisory may mention maize as a border crop, and its advice is still for cotton.
    """
    passage = quote.source.passage
    if dose_row(passage) or not request.crops:
        return False
    headings = f"{quote.source.document.facts.title}\n{passage.context}"
    meant = {entry for mention in glossary.find(headings, "crops") for entry in mention.entries}
    return bool(meant) and meant.isdisjoint(entry for crop in request.crops for entry in crop.entries)
