"""Which document owns which number, which cites it, and who signed it."""

from collections import defaultdict
from collections.abc import Iterable

from rapidfuzz.distance import Levenshtein

from index.catalogue.documents import Document
from index.language.references import names_number, reference_parts, same_number
from index.language.tokens import terms

# Slips in typing, counted over the number's letters and digits.
_NEAR = 1


class Register:
    def __init__(self, documents: Iterable[Document]) -> None:
        self._by_figure: dict[str, list[Document]] = defaultdict(list)
        self._by_surname: dict[str, list[Document]] = defaultdict(list)
        for document in documents:
            for figure in _figures(" ".join((*document.facts.numbers, *document.facts.cites))):
                self._by_figure[figure].append(document)
            for surname in terms(document.facts.signatory)[-1:]:
                self._by_surname[surname].append(document)

    def named_in(self, question: str) -> list[tuple[Document, str]]:
        """Each document whose number the question gives, with that number."""
        return [
            (document, number)
            for document in self._sharing_figures(question)
            for number in document.facts.numbers
            if names_number(question, number)
        ]

    def citing(self, typed: str) -> list[Document]:
        return [d for d in self._sharing_figures(typed) if any(same_number(typed, n) for n in d.facts.cites)]

    def near(self, typed: str) -> list[tuple[Document, str]]:
        wanted = "".join(reference_parts(typed))
        found = (
            (document, number)
            for document in self._sharing_figures(typed)
            for number in document.facts.numbers
            if Levenshtein.distance(wanted, "".join(reference_parts(number))) <= _NEAR
        )
        return list(found)

    def signed_by(self, surname: str) -> list[Document]:
        return self._by_surname.get(surname, [])

    def _sharing_figures(self, text: str) -> list[Document]:
        sharing = {d.id: d for figure in _figures(text) for d in self._by_figure.get(figure, ())}
        return list(sharing.values())


def _figures(text: str) -> set[str]:
    return {part for part in reference_parts(text) if part.isdigit()}
