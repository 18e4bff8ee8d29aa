import pytest

from tests.ingest.tables.drawing import HEADINGS, Sheet, group_heading, rows_of, values

NARROW = (40, 140, 300, 400, 424)


def read(*texts: str, edges=NARROW):
    return rows_of(
        Sheet(edges=edges)
        .row("*Crop", "*Pest", "*Dose", "*PHI")
        .group_heading("*Velotrin 20% EC")
        .row(*texts)
    )


@pytest.mark.parametrize(
    ("printed", "wanted"),
    [
        ("20\n4", "204"),
        ("0\n7", "07"),
        ("35-\n89", "35-89"),
        ("1,15,0\n00", "1,15,000"),
        ("15\n20", "15; 20"),
    ],
)
def test_a_wrapped_number_is_one_and_stacked_numbers_are_two(printed, wanted):
    (row,) = read("Cane", "Shoot borer", "375", printed)
    assert values(row)[-1] == wanted


def test_numbers_stacked_in_a_wide_cell_are_not_fused():
    (row,) = rows_of(Sheet().row(*HEADINGS).row("Cane", "Shoot borer", "375", "20\n4"))
    assert values(row)[-1] == "20; 4"


def test_sub_rows_are_paired_line_by_line():
    rows = read("Cotton", "Jassid\nBollworm", "290\n580", "15\n7")
    assert [values(row) for row in rows] == [
        ["Cotton", "Jassid", "290", "15"],
        ["Cotton", "Bollworm", "580", "7"],
    ]


def test_a_single_value_is_shared_and_a_wrapped_name_kept_whole():
    rows = read("Pigeon\npea", "Pod\nborer\nMite", "290\n\n580", "15")
    assert [values(row) for row in rows] == [
        ["Pigeon pea", "Pod borer", "290", "15"],
        ["Pigeon pea", "Mite", "580", "15"],
    ]


def test_sub_rows_with_a_crop_each():
    rows = read("Gram\nRice", "Borer\nHispa", "290\n580", "15\n21")
    assert [values(row)[:3] for row in rows] == [["Gram", "Borer", "290"], ["Rice", "Hispa", "580"]]


def test_more_pests_than_doses_stay_in_one_row():
    (row,) = read("Cotton", "Jassid\nAphid\nBollworm", "290\n580", "15")
    assert values(row) == ["Cotton", "Jassid Aphid Bollworm", "290; 580", "15"]


def test_crops_that_cannot_be_paired_make_no_row():
    (row,) = read("Gram\n\nRice", "Borer\nAphid\nHispa", "290\n300\n580", "15\n15\n21")
    assert (row.sure, group_heading(row)) == (False, "Velotrin 20% EC")


@pytest.mark.parametrize(
    ("printed", "wanted"),
    [
        ("250 ~3", "250 [3]"),
        ("~6 70 ml", "[6] 70 ml"),
        ("9 g/m ~3", "9 g/m³"),
        ("2x10 ~8 cfu", "2x10^8 cfu"),
        ("by 5 ~th day", "by 5th day"),
        ("ABC.XY.No.12/05.0\n1.010/2031-32", "ABC.XY.No.12/05.01.010/2031-32"),
    ],
)
def test_marks_never_join_figures_and_broken_references_are_mended(printed, wanted):
    (row,) = read("Cane", "Borer", printed, "7")
    assert values(row)[2] == wanted


def test_a_word_broken_by_its_column_is_mended():
    rows = rows_of(
        Sheet(edges=(40, 100, 300, 400, 480))
        .row(*HEADINGS)
        .row("Transplant\ned rice", "Hispa", "4", "7")
        .row("Vegetables\nin pots", "Mite", "2", "3")
    )
    assert [values(row)[0] for row in rows] == ["Transplanted rice", "Vegetables in pots"]
