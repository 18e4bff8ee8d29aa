from index.reading import Passage
from ingest.links.changes import changed_passages, obsolete_quotations


def prose(*texts):
    return [Passage("prose", text, "", 1, 1) for text in texts]


RULES = prose(
    "1. Tenant farmers and sharecroppers are eligible on a declaration.",
    "2. No collateral is taken on a crop loan of up to ₹ 1,00,000 per borrower.",
    "3. A branch decides a complete application within nine working days.",
    "4. The locker key is kept by the branch manager in person.",
)


def test_by_paragraph_number_to_the_text_that_follows():
    later = prose("Paragraph 3 may be read as follows:", "3. Sanction must come in a week.", "2. Thank you.")
    assert changed_passages(later, RULES) == {2: [1]}


def test_by_the_old_words_and_not_the_new():
    later = prose("The words “nine working days” shall be substituted by “in person”.")
    assert changed_passages(later, RULES) == {2: [0]}


def test_by_likeness_when_only_the_figure_changes():
    later = prose(
        "No collateral is to be taken on a crop loan of up to ₹ 2,00,000.", "Staff get a new uniform."
    )
    assert changed_passages(later, RULES) == {1: [0]}


def test_words_repeated_unchanged_are_not_affected():
    assert changed_passages([RULES[3]], RULES) == {}


def test_a_repeal_list_reaches_only_its_paragraph():
    later = prose(RULES[1].text.replace("1,00", "3,00"), "KCB/AGR/2024/03 [paragraph 4 only]")
    assert changed_passages(later, RULES, entries=[1]) == {3: [1]}


def test_a_corrigendum_leads_to_its_new_words():
    old = "“शेततळ्यासाठी कमाल अनुदान रु. ५०,००० इतके राहील.”"
    later = prose(old, f"ऐवजी {old.replace('५०', '७५')} असे वाचावे.")
    earlier = prose("१. अर्ज तालुका कार्यालयात करावा.", f"२. {old[1:-1]}")
    assert obsolete_quotations(later) == {0: 1}
    assert changed_passages(later, earlier) == {1: [1]}
