import pytest

from app.answer.prose.quoting import choose_quote
from app.answer.question.concepts import Concept
from index.catalogue.documents import Document
from index.catalogue.passages import StoredPassage
from index.language.figures import figure_asked
from index.language.tokens import terms
from index.reading import Facts, Passage, Region

BEFORE = "1. Branches keep a register of hirers."
AFTER = "3. Notices are displayed in the hall."


def stored(text: str, regions: tuple[Region, ...] = ()) -> StoredPassage:
    facts = Facts("Rules")
    document = Document(1, "rules.pdf", facts, {}, facts, 2, range(1, 2), None, None)
    return StoredPassage(1, document, Passage("prose", text, "", 1, 2 if regions else 1, regions=regions))


def quote(question: str, source: StoredPassage):
    weights = {Concept((term,), {(term,): 1}, term, term): 1.0 for term in terms(question)}
    return choose_quote(source, weights, figure_asked(question))


@pytest.mark.parametrize(
    "answer",
    [
        "2. The locker rent is ₹ 850.",
        "2. The locker rent is ₹ 850.\nProvided that staff pay half.",
        "2. The locker rent is ₹ 850.\n(a) However, pensioners pay nothing.",
        "2. The locker rent is as follows:\n(a) small, ₹ 850;\n(b) large, ₹ 2,300.",
        "2. A locker carries a rent.\nIt is ₹ 850.",
    ],
)
def test_the_quote_is_the_answer_with_its_proviso_or_list_and_no_more(answer: str) -> None:
    assert quote("how much is the locker rent", stored(f"{BEFORE}\n{answer}\n{AFTER}")).text == answer


def test_a_marathi_proviso_stays() -> None:
    answer = "२. शेततळ्यासाठी रु. ५०० अनुदान मिळेल.\nमात्र थकबाकीदार पात्र नाहीत."
    assert quote("शेततळे अनुदान किती", stored(f"१. अर्ज तालुक्यात करावा.\n{answer}")).text == answer


def test_the_page_is_that_of_the_quote_and_not_of_its_passage() -> None:
    text = f"{BEFORE}\n2. The locker rent is ₹ 850."
    regions = (Region(0, len(BEFORE), 1, 0, 0, 1, 1), Region(len(BEFORE) + 1, len(text), 2, 0, 0, 1, 1))
    assert quote("locker rent", stored(text, regions)).pages == (2, 2)
