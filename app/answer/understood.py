"""What a question named, as a reply tells it back."""

from collections.abc import Iterable
from datetime import date

from app.answer.doses.request import DoseRequest
from app.answer.question.concepts import Concept
from app.answer.question.question import Question
from index.language.glossary import Glossary
from index.language.references import find_references
from index.language.tokens import words

Understood = dict[str, list[str] | str]


def understood_from(
    question: Question, request: DoseRequest, as_of: date | None, glossary: Glossary
) -> Understood:
    """Its crops, pests, products and numbers, and the day asked about. What it did not name is left out."""

    def names(concepts: Iterable[Concept], kind: str) -> list[str]:
        return list(dict.fromkeys(_name(concept, kind, glossary) for concept in concepts))

    named: Understood = {
        "crop": names(request.crops, "crops"),
        "pest": names(request.pests, "pests"),
        "product": names(request.products, "products"),
        "number": [reference.text for reference in find_references(question.text)],
        "as_of": as_of.isoformat() if as_of else "",
    }
    return {name: value for name, value in named.items() if value}


def _name(concept: Concept, kind: str, glossary: Glossary) -> str:
    """The glossary's name for it, or else the asker's word.

    A name that only the library's tables know may come from a collection that the asker cannot see.
    """
    listed = (entry for entry in concept.named(kind) if entry in glossary.look_up(words(entry.forms[0])))
    return next((entry.forms[0] for entry in listed), concept.label)
