from dataclasses import replace

from index.reading import ReadingWarning
from ingest.blocks import FileContent
from ingest.ocr.words import is_garbled, without_rule_pieces
from ingest.read import reading_from_pages
from ingest.report import lost_lines
from ingest.structure.reading_order import reading_order
from tests.ingest.structure.typeset import Sheets, quotable, sentences, titled


def letter() -> Sheets:
    return Sheets().add("No. HB/ADV/45").add("Date: 04.03.2031").add("Sub: Fig loans").add(sentences(2))


def signed(sheets: Sheets) -> Sheets:
    return sheets.add("Yours faithfully,").add("(Asha Rao)").add("General Manager").add("Copy to:")


def test_a_clean_letter_has_no_warning():
    assert signed(letter()).add("1. The Regional Office at Hill Town").read().facts.warnings == ()


def test_an_amount_that_was_dropped_with_the_copies_is_reported():
    reading = signed(letter()).add("1. Treasury, to release Rs. 75,000").read()
    assert reading.facts.warnings == (
        ReadingWarning("left_out", (1,), ("1. Treasury, to release Rs. 75,000",)),
    )


def test_a_missing_date_and_a_doubtful_title():
    assert [warning.kind for warning in Sheets().add(sentences(3)).read().facts.warnings] == [
        "title",
        "no_date",
    ]


def test_an_unreadable_word_leaves_a_mark_and_a_warning():
    reading = letter().add("The fee is ~\ufffd for each tree.").read()
    assert reading.facts.warnings == (ReadingWarning("unreadable", (1,), ("The fee is … for each tree.",)),)
    assert reading.passages[-1].unchecked == ("\ufffd",)


def test_garbled_ocr_is_told_from_ordinary_signs():
    assert all(map(is_garbled, ["§8-14", "{", "%+'#®:", "4^00", "2™", "pnd"]))
    assert not any(
        map(is_garbled, ["20%", "@2.5%", "(A+B)", "5%+10%", "R&D", "Rs.500/-", "#12", "and", "End", "2nd"])
    )


def test_a_number_that_ocr_is_unsure_of_is_reported():
    reading = Sheets().add("No. ~HB/ADV/1&0").add("Date: 04.03.2031").add("Sub: Fig loans").read()
    assert reading.facts.warnings == (ReadingWarning("unreadable", (1,), ("No. HB/ADV/1&0",)),)


def test_a_title_that_ocr_knows_only_by_its_type_is_doubtful():
    page = replace(titled().add(sentences(2)).pages()[0], method="ocr")
    warnings = reading_from_pages("a.pdf", FileContent([page])).facts.warnings
    assert [warning.kind for warning in warnings] == ["ocr", "title", "no_date"]


def test_a_piece_of_a_rule_is_no_word():
    pieces = Sheets().put("|", 70, 100).put("Type |", 120, 100).put("|", 300, 100).lines[0]
    line = replace(pieces[0], words=tuple(word for piece in pieces for word in piece.words))
    assert without_rule_pieces(line).text == "Type |"


def test_text_side_by_side_that_was_read_as_one_is_reported_and_a_list_is_not():
    def warnings(left, right):
        sheets = titled().add(sentences(2))
        for ours, theirs in zip(left, right, strict=True):
            sheets.put(ours, 70, sheets.y).put(theirs, 250, sheets.y).y += 14
        return [warning.kind for warning in sheets.read().facts.warnings]

    right = ("Signed by the owner", "Kept at the branch")
    assert "columns" in warnings(("Papers for a loan", "Papers for a locker"), right)
    assert "columns" not in warnings(("(a)", "(b)"), right)


def test_a_line_is_reported_for_one_word_that_reached_no_passage():
    sheets = letter().add("The branch shall check mortgages against its register.")
    lines = reading_order(sheets.pages()[0].lines)[-1:]
    (warning,) = lost_lines(lines, [], letter().read().passages, paged=True)
    assert warning == ReadingWarning("left_out", (1,), (lines[0].text,))
    assert not list(lost_lines(lines, [], sheets.read().passages, paged=True))


def test_a_code_beside_the_contact_details_is_kept():
    sheets = Sheets().add("020055 help@hill.example IFSC Code : HILL0000042").add("Tel: 0200 55 Fax: 0200 56")
    text = quotable(sheets.add("Fig Loans", bold=True, size=16).add(sentences(2)).read())
    assert "HILL0000042" in text
