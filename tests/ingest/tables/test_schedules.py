"""Schedules of charges and rate sheets: numbered items, some with items of their own."""

import pytest

from ingest.page import Box
from ingest.tables.group_headings import join_words
from tests.ingest.structure.typeset import Sheets, holding, titled
from tests.ingest.tables.drawing import Sheet, group_heading, left_on, names, rows_of, values

EDGES = (40, 80, 300, 400)


def schedule(*rows) -> list[tuple[str, str]]:
    sheet = Sheet(edges=EDGES).row("*Sr. No.", "*Particulars", "*Charges")
    for row in rows:
        sheet.row(*row)
    return [(group_heading(row), values(row)[1]) for row in rows_of(sheet)]


@pytest.mark.parametrize("bold", ["*", ""])
@pytest.mark.parametrize(("own", "items"), [("12", ["(a)", "(b)"]), ("AB", ["1", "2"]), ("12", ["", ""])])
def test_a_numbered_group_governs_its_items_and_not_the_next_number(bold, own, items):
    assert schedule(
        (own[0], f"{bold}SMS alerts", ""),
        (items[0], "Savings", "25"),
        (items[1], "Current", "40"),
        (own[1], "Duplicate passbook", "50"),
    ) == [("SMS alerts", "Savings"), ("SMS alerts", "Current"), ("", "Duplicate passbook")]


def test_items_that_are_numbered_as_their_group_is_stay_under_it():
    found = schedule(("1", "*Lockers", ""), ("1", "Small", "850"), ("2", "Large", "2,400"))
    assert found == [("Lockers", "Small"), ("Lockers", "Large")]


def test_an_item_with_no_charge_governs_nothing():
    found = schedule(("1", "Balance enquiry", ""), ("2", "Stop payment", "50"), ("3", "Draft", "30"))
    assert found == [("", "Balance enquiry"), ("", "Stop payment"), ("", "Draft")]


@pytest.mark.parametrize(
    ("day", "rest"), [("02/04/2031", ("03/04/2031", "7,200")), ("Monday", ("", "Closed"))]
)
def test_a_name_that_is_printed_once_is_on_each_of_its_rows(day, rest):
    sheet = Sheet(edges=(40, 140, 300, 400)).row("*Market", "*Date", "*Price")
    _, second = rows_of(sheet.row("Akola", day, "7,100").row("", *rest))
    assert values(second)[0] == "Akola"


def test_a_title_that_ends_with_its_unit_is_not_carried_to_the_next_table():
    sheet = Sheet(edges=EDGES).group_heading("*Semester fees (in Rs.)").row("*No.", "*Particulars", "*Amount")
    sheet.row("1", "Tuition", "900").text("Boarders also pay these").group_heading("*Hostel")
    last = rows_of(sheet.row("1", "Rent", "400"))[-1]
    assert "Semester" not in last.caption + join_words(last.group_heading)


def test_a_lettered_table_ends_the_one_before():
    sheets = titled().table(
        [("A. Semester fees",), ("No.", "Particulars", "Amount"), ("1", "Tuition", "900")]
    )
    reading = (
        sheets.add("Boarders pay more.")
        .table([("B. Hostel",), ("1", "Rent", "400"), ("2", "Mess", "700")])
        .read()
    )
    assert "Semester" in holding(reading, "Tuition").context
    assert "Semester" not in holding(reading, "Rent").context


def test_an_amount_and_a_word_that_a_narrow_cell_broke_are_whole():
    sheet = Sheet(edges=(40, 140, 215, 300)).row("*Loan", "*Frequenc\ny", "*Fee")
    (row,) = rows_of(sheet.row("Vehicle", "Up to\nRs.2,00,00\n0/-", "1%"))
    assert (row.cells[1].heading, values(row)[1]) == ("Frequency", "Up to Rs.2,00,000/-")


def test_a_table_with_no_title_keeps_the_top_line_of_its_headings():
    sheets = Sheets().put("Senior Citizen", 374, 123, bold=True)
    sheets.y = 134
    sheets.table([("Period", "Rate", "Rate"), *((f"{n} years", "7.0", "7.5") for n in (1, 2, 3))])
    # The heading row is two lines high.
    rules = sheets.rules[0]
    rules[:] = [
        type(r)(r.left, 120, r.right, max(r.bottom * (r.height > 1), 120.5)) if r.top == 134 else r
        for r in rules
    ]
    reading = sheets.read("deposit rates.pdf")
    assert reading.facts.title == "deposit rates"
    assert reading.passages[-1].text == "Period: 3 years | Rate: 7.0 | Senior Citizen Rate: 7.5"


@pytest.mark.parametrize(("label", "after"), [("Total", ""), ("एकूण", ""), ("Total cover taken", "Assets")])
def test_a_total_closes_its_group(label, after):
    sheet = Sheet(edges=(40, 240, 340, 440)).row("*Particulars", "*This year", "*Last year")
    sheet.group_heading("*Assets").row("Cash", "60", "50").row("Advances", "40", "30")
    rows = rows_of(sheet.row(label, "100", "80").row("Bills for collection", "7", "9"))
    assert [group_heading(row) for row in rows] == ["Assets", "Assets", "Assets", after]


def test_a_blank_form_has_no_column_headings_and_a_box_beside_it_is_not_its_column():
    sheet = Sheet(edges=(40, 120, *range(180, 401, 20)))
    sheet.row("*Applicant", "Migrant", "Yes", "", "No", *[""] * 8)
    for label in ("First name", "Surname", "Village"):
        sheet.row(label, *[""] * 12)
    photo = Sheet(top=140, edges=(420, 480)).text("Photo")
    sheet.edges = (*sheet.edges, 440, 480)
    sheet.row("Mobile", *[""] * 12, "Day", "Year").lines.extend(photo.lines)
    rows = rows_of(sheet)
    assert values(rows[0]) == ["Applicant", "Migrant", "Yes", "No"]
    assert not any(name for row in rows for name in names(row))
    assert left_on(sheet) == ["Photo"]


def test_figures_stay_apart_where_a_rule_is_missing_and_the_first_group_heads_no_later_one():
    sheet = Sheet(edges=(40, 240, 300, 400)).row("*LIABILITIES", "*Schedule No", "*Amount")
    sheet.row("Deposits", "3", "900").row("Total", "", "900").group_heading("*ASSETS")
    sheet.row("Advances", "9", "700").rules.remove(Box(300, sheet.y - 18, 300, sheet.y))
    rows = rows_of(sheet)
    assert names(rows[0])[0] == "LIABILITIES"
    assert (names(rows[-1]), values(rows[-1])) == (["", "Schedule No", "Amount"], ["Advances", "9", "700"])
