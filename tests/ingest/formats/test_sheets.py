import datetime

import pytest
from openpyxl.styles import Font
from openpyxl.worksheet.filters import FilterColumn, Filters

from ingest.errors import DamagedFileError, WrongFormatError
from ingest.formats.number_formats import format_value
from ingest.formats.parsers import read_content
from ingest.formats.sheets import read_grid
from tests.ingest.formats.files import read, saved, workbook

DAY = datetime.datetime.fromisoformat("2031-04-05T14:07")


@pytest.mark.parametrize(
    ("value", "number_format", "wanted"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (250.0, "General", "250"),
        (0.00001, "General", "0.00001"),
        (0.07, "0%", "7%"),
        (0.015, "0.00%", "1.50%"),
        (2.675, "0.00", "2.68"),
        (7, "000", "007"),
        (1234567, "#,##0", "1,234,567"),
        (1234567, "[$₹-4009] #,##,##0.00", "₹ 12,34,567.00"),
        (160000, r"[>=10000000]##\,##\,##\,##0;[>=100000]##\,##\,##0;##,##0", "1,60,000"),
        (-5, "0.0;[Red]0.0", "-5.0"),
        (-5, "0_);(0)", "(5)"),
        (0, '_(* #,##0_);_(* (#,##0);_(* "-"??_);_(@_)', "-"),
        (250, '0" ml"', "250 ml"),
        (2.5, 'General" kg"', "2.5 kg"),
        (12500, "0.00E+00", "12500"),
        (DAY, "mm-dd-yy", "05-04-2031"),
        (DAY, "d-mmm-yy", "5-Apr-31"),
        (DAY, "[$-4009]dd/mm/yyyy h:mm AM/PM;@", "05/04/2031 2:07 PM"),
    ],
)
def test_values_are_written_as_the_sheet_shows_them(value, number_format, wanted):
    assert format_value(value, number_format) == wanted


def test_a_workbook_with_a_title_tiers_group_headings_and_merged_cells():
    book = workbook(
        ["Kharif sprays"],
        [],
        ["Crop", "Pest", "Per acre"],
        [None, None, "Dose", "Water"],
        ["Velotrin 20% EC"],
        ["Okra", "Aphid", 25, 200],
        [None, "Mite", 300, 200],
        ["Rice", "Withdrawn", 1, 1],
    )
    for area in ("A3:A4", "B3:B4", "C3:D3", "A5:D5", "A6:A7"):
        book.active.merge_cells(area)
    book.active.row_dimensions[8].hidden = True
    book.create_sheet("Draft").append(["Not yet approved"])
    book["Draft"].sheet_state = "hidden"
    assert read("a.xlsx", saved(book)) == [
        "Kharif sprays",
        "[Doses, row 6; Velotrin 20% EC] Crop: Okra | Pest: Aphid | Per acre Dose: 25 | Per acre Water: 200",
        "[Doses, row 7; Velotrin 20% EC] Crop: Okra | Pest: Mite | Per acre Dose: 300 | Per acre Water: 200",
    ]
    assert read_content("a.xlsx", saved(book))[1].caption == "Kharif sprays"


def test_rows_hidden_by_a_filter_are_read_and_hidden_columns_are_not():
    book = workbook(["Crop", "Draft", "Dose"], ["Okra", 1, 250])
    book.active.row_dimensions[2].hidden = book.active.column_dimensions["B"].hidden = True
    book.active.auto_filter.ref = "A1:C2"
    book.active.auto_filter.filterColumn.append(FilterColumn(0, filters=Filters(filter=["Rice"])))
    assert read("a.xlsx", saved(book)) == ["[Doses, row 2; ] Crop: Okra | Dose: 250"]


def test_a_second_table_on_a_sheet_has_its_own_headings():
    book = workbook(["Crop", "Dose"], ["Okra", 250], [], ["Mandi", "Arrivals"], ["Akola", 40])
    for cell in book.active[4]:
        cell.font = Font(bold=True)
    assert read("a.xlsx", saved(book))[1] == "[Doses, row 5; ] Mandi: Akola | Arrivals: 40"


def test_a_formula_without_its_result_is_not_read_as_blank():
    with pytest.raises(DamagedFileError, match="Cell B2"):
        read("a.xlsx", saved(workbook(["Crop", "Dose"], ["Okra", "=5*50"])))


@pytest.mark.parametrize("separator", [",", ";", "\t", "|", ", "])
@pytest.mark.parametrize("above", ["", "Sprays for Kharif\n\n", "Sprays{0}{0}\n{0}{0}\n"])
def test_csv_as_spreadsheets_save_it(separator, above):
    text = (above + 'Crop{0}Pest{0}Dose\r\nOkra{0}"Jassid, mite"{0}250\r\n{0}{0}\r\n').format(separator)
    row = 4 if above else 2
    assert read("a.csv", text)[-1] == f"[row {row}; ] Crop: Okra | Pest: Jassid, mite | Dose: 250"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Crop,Pest,Dose\nOkra,Jassid,mite,250\nRice,Hispa,4\n", "Row 2 has 4 cells"),
        ('Crop,Dose\nOkra,"25\nRice,4', "not closed"),
    ],
)
def test_csv_that_would_put_values_under_the_wrong_heading_is_refused(text, cause):
    with pytest.raises(DamagedFileError, match=cause):
        read("a.csv", text)


def test_a_row_of_units_belongs_to_the_headings():
    assert read("a.csv", "Crop,Dose\n,ml/ha\nOkra,250") == ["[row 3; ] Crop: Okra | Dose ml/ha: 250"]


@pytest.mark.parametrize("above", ["Office:,Akola\nSeason:,Kharif\n", "Office,Akola\n\n"])
def test_particulars_above_the_table_are_not_its_headings(above):
    assert (
        read("a.csv", above + "Mandi,Grade,Bags\nMurtizapur,Fair,40")[-1]
        == "[row 4; ] Mandi: Murtizapur | Grade: Fair | Bags: 40"
    )


def test_grids_keep_row_numbers_and_write_dates_one_way():
    wanted = [["file", "date"], ["", ""], ["a.pdf", "2031-04-05"]]
    assert read_grid("a.xlsx", saved(workbook(["file", "date"], [], [" a.pdf", DAY]))) == wanted
    assert read_grid("a.csv", b"sep=;\nfile;date\n\n a.pdf;2031-04-05\n\n") == wanted
    with pytest.raises(WrongFormatError, match="not a spreadsheet"):
        read_grid("a.txt", b"file")
