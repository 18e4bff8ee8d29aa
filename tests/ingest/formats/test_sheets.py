import datetime
from io import BytesIO

import pytest
import xlsxwriter
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.comments import Comment
from openpyxl.styles import Font
from openpyxl.worksheet.filters import FilterColumn, Filters

from ingest.errors import DamagedFileError, WrongFormatError
from ingest.formats.number_formats import format_value
from ingest.formats.parsers import read_content
from ingest.formats.sheets import read_grid
from ingest.read import read_file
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
        (7.5, "# ?/?", "7 1/2"),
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
    assert read_content("a.xlsx", saved(book)).blocks[1].caption == "Kharif sprays"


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


def rows_of(book) -> list[str]:
    return [line.partition("] ")[2] or line for line in read("a.xlsx", saved(book))]


def test_raised_figures_stay_out_of_the_number():
    def raised(base: str, mark: str) -> CellRichText:
        return CellRichText(base, TextBlock(InlineFont(vertAlign="superscript"), mark))

    book = workbook(["Crop", "Dose", "Spores"], ["Okra", raised("250", "1"), raised("10", "8")])
    assert rows_of(book) == ["Crop: Okra | Dose: 250 [1] | Spores: 10^8"]


def test_a_struck_row_is_left_out_and_lends_nothing_to_the_next():
    book = workbook(
        ["Product", "Crop", "Dose"],
        ["Velotrin 20% EC", "Okra", 250],
        ["Zorbamid 5% SC", "Rice", 90],
        [None, "Maize", 70],
        ["Karbolin 25% EC", "Okra", CellRichText(TextBlock(InlineFont(strike=True), "400"), " 300")],
    )
    for cell in book.active[3]:
        cell.font = Font(strike=True)
    assert rows_of(book)[1:] == [
        "Product: […] | Crop: Maize | Dose: 70",
        "Product: Karbolin 25% EC | Crop: Okra | Dose: 300",
    ]


@pytest.mark.parametrize("mark", ["-do-", "Do.", '"', ",,", "--”--", "वरीलप्रमाणे", "तदैव"])
def test_a_ditto_mark_stands_for_the_cell_above(mark):
    book = workbook(["Crop", "Pest", "Dose"], ["Okra", "Aphid", 250], [mark, "Mite", mark])
    assert rows_of(book)[1] == "Crop: Okra | Pest: Mite | Dose: 250"


def test_tables_side_by_side_are_apart_and_a_spacer_parts_nothing():
    book = workbook(
        ["Velotrin 20% EC", None, None, "Zorbamid 5% SC"],
        ["Crop", "Dose", None, "Crop", "Dose"],
        ["Okra", 250, None, "Rice", 90],
    )
    assert read("a.xlsx", saved(book)) == [
        "[Doses, row 3; Velotrin 20% EC] Crop: Okra | Dose: 250",
        "[Doses, row 3; Zorbamid 5% SC] Crop: Rice | Dose: 90",
    ]
    spaced = workbook(["Crop", "Pest", None, "Dose", "Water"], ["Okra", "Mite", None, 250, 200])
    assert rows_of(spaced) == ["Crop: Okra | Pest: Mite | Dose: 250 | Water: 200"]
    halves = workbook(["Crop", "Dose", "Crop", "Dose"], ["Okra", 250, "Rice", 90])
    assert rows_of(halves) == ["Crop: Okra | Dose: 250", "Crop: Rice | Dose: 90"]


def test_a_table_lower_down_in_other_columns_has_its_own_headings():
    book = workbook(["Crop", "Dose"], ["Okra", 250], [None, None, "Mandi", "Bags"], [None, None, "Akola", 40])
    assert rows_of(book) == ["Crop: Okra | Dose: 250", "Mandi: Akola | Bags: 40"]


def test_two_rows_of_plain_headings():
    assert read("a.csv", "Locker,Rent,,Deposit,\n,Rural,Urban,Rural,Urban\nSmall,900,1400,50,70") == [
        "[row 3; ] Locker: Small | Rent Rural: 900 | Rent Urban: 1400 | Deposit Rural: 50 | Deposit Urban: 70"
    ]


def test_a_first_row_of_words_is_not_taken_for_more_headings():
    assert len(read("a.csv", "Crop,Dose,Water\nOkra,Not advised,Not known\nRice,250,200")) == 2


def test_a_sheet_in_kruti_dev_keeps_its_figures():
    book = workbook(["Qly", "ek=k"], ["/kku", 2.5])
    for cell in (cell for row in book.active for cell in row):
        cell.font = Font(name="Kruti Dev 010")
    assert rows_of(book) == ["फसल: धान | मात्रा: 2.5"]


def test_text_boxes_and_notes_are_read():
    with xlsxwriter.Workbook(file := BytesIO()) as boxed:
        sheet = boxed.add_worksheet()
        sheet.write_row(0, 0, ["Crop", "Dose"])
        sheet.write_row(1, 0, ["Okra", 250])
        sheet.insert_textbox("D2", "Keep bees away for a week.")
    assert read("a.xlsx", file.getvalue())[-1] == "Keep bees away for a week."
    book = workbook(["Crop", "Dose"], ["Okra", 250])
    book.active["B2"].comment = Comment("Halve it on seedlings.", "Asha")
    assert rows_of(book)[-1] == "Okra – Halve it on seedlings."


def test_a_list_in_each_column_keeps_its_heading_and_takes_nothing_from_above():
    file = BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
        sheet.write_row(0, 0, ["Individual", "Trust", "Society"], bold)
        sheet.write_row(2, 0, ["Identity papers"] * 3, bold)
        sheet.write_row(3, 0, ["Voter card", "Trust deed", "Bye-laws"])
        sheet.write_row(4, 1, ["Signed resolution"] * 2)
    *_, first, second = read_file("papers.xlsx", file.getvalue()).passages
    assert first.text == "Individual: Voter card | Trust: Trust deed | Society: Bye-laws"
    assert second.text == "Trust: Signed resolution | Society: Signed resolution"
    assert second.group_heading == "Identity papers"


def test_a_row_of_units_with_a_dash_belongs_to_the_headings():
    typed = b"Crop,Pest,Dose,Sprays\n,,ml,-\nOkra,Mite,250,2\nRice,Hispa,90,1\n"
    assert (
        read_file("doses.csv", typed).passages[1].text == "Crop: Okra | Pest: Mite | Dose ml: 250 | Sprays: 2"
    )
