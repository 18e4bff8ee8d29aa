from dataclasses import replace
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.page import Box
from ingest.tables.rows import take_rows
from tests.ingest.tables.drawing import (
    HEADINGS,
    LEFT,
    UP,
    Sheet,
    group_heading,
    left_on,
    names,
    rows_of,
    values,
)

NAMES = ["Crop", "Pest", "Dose (ml)", "Waiting (days)"]
OKRA = ["Okra", "Jassid", "250", "7"]
RICE = ["Rice", "Hispa", "400", "21"]


def listing() -> Sheet:
    return Sheet().row(*HEADINGS).group_heading("*Velotrin 20% EC")


def test_headings_and_group_heading_govern_rows_pages_later():
    rows = rows_of(listing().row(*OKRA).foot("1"), Sheet(2).row(*RICE).foot("2"), Sheet(3).row(*OKRA))
    assert [(row.page, group_heading(row), names(row)) for row in rows] == [
        (n, "Velotrin 20% EC", NAMES) for n in (1, 2, 3)
    ]


def test_only_prose_is_left_on_the_page():
    first = Sheet().text("Spray in the evening.").row(*HEADINGS).group_heading("*Velotrin 20% EC").row(*OKRA)
    assert left_on(first, Sheet(2).row(*HEADINGS).row(*RICE).text("Wear gloves.")) == [
        "Spray in the evening.",
        "Wear gloves.",
    ]


def test_repeated_headings_keep_the_group_heading():
    rows = rows_of(listing().row(*OKRA), Sheet(2).row(*HEADINGS).row(*RICE))
    assert [(group_heading(row), values(row)) for row in rows] == [
        ("Velotrin 20% EC", OKRA),
        ("Velotrin 20% EC", RICE),
    ]


@pytest.mark.parametrize("numbers", ["1 2 3 4", "(१) (२) (३) (४)", "A B C D", "1 2 3 5"])
def test_tiers_are_joined_and_column_numbers_skipped(numbers):
    sheet = Sheet().row("*Crop", "*Pest", "*Per hectare", LEFT).row(UP, UP, "*a.i.", "*Product")
    (row,) = rows_of(sheet.row(*numbers.split()).row(*OKRA))
    assert names(row) == ["Crop", "Pest", "Per hectare a.i.", "Per hectare Product"]


def test_a_group_heading_under_the_headings_is_no_tier():
    (row,) = rows_of(Sheet().row(*HEADINGS).row("", "*Kharif crops", LEFT, LEFT).row(*OKRA))
    assert (group_heading(row), names(row)) == ("Kharif crops", NAMES)


def test_plain_marathi_headings_and_units():
    sheet = Sheet().text("(रुपये लाखात)").row("अ.क्र.", "जिल्हा", "लक्षांक", "निधी").row("१", "धुळे", "४०", "१२.५०")
    (row,) = rows_of(sheet)
    assert (row.caption, names(row)) == ("(रुपये लाखात)", ["अ.क्र.", "जिल्हा", "लक्षांक", "निधी"])


def test_a_table_without_headings_loses_no_row():
    rows = rows_of(Sheet().row(*OKRA).row(*RICE))
    assert [(names(row), values(row)) for row in rows] == [([""] * 4, OKRA), ([""] * 4, RICE)]


@pytest.mark.parametrize(
    "product", ["*Zorbamid 50 g/L DC", "*Zorbamid", "Zorbamid", "*Zorbamid 5% +\nVelotrin 2% SC"]
)
def test_any_group_heading_ends_the_one_before(product):
    rows = rows_of(listing().row(*OKRA).group_heading(product), Sheet(2).row(*RICE))
    assert group_heading(rows[1]) == " ".join(product.removeprefix("*").split())


def test_a_group_heading_that_names_an_amount_is_not_taken_for_units():
    rows = rows_of(
        Sheet()
        .row(*HEADINGS)
        .group_heading("Up to ₹2 lakh")
        .row(*OKRA)
        .group_heading("Above ₹2 lakh")
        .row(*RICE)
    )
    assert [group_heading(row) for row in rows] == ["Up to ₹2 lakh", "Above ₹2 lakh"]


def test_headings_with_shares_are_no_product():
    sheet = Sheet(edges=(40, 200, 350, 500)).row("", "*Centre (60%)", "*State (40%)").row("Seed", "6", "4")
    assert [(group_heading(row), names(row)) for row in rows_of(sheet)] == [
        ("", ["", "Centre (60%)", "State (40%)"])
    ]


def test_a_group_heading_that_ocr_missed_still_ends_the_one_before():
    page = listing().row(*OKRA).group_heading("").row(*RICE).page()
    assert [group_heading(row) for row in take_rows([replace(page, method="ocr")])[1]] == [
        "Velotrin 20% EC",
        "",
    ]


def test_a_faint_rule_that_ocr_read_as_a_bar_still_parts_its_cells():
    sheet = Sheet().row(*HEADINGS)
    sheet.rules = [rule for rule in sheet.rules if not rule.left == rule.right == 400]
    sheet._write("|", 398, 123)
    pages, (row,) = take_rows([replace(sheet.row(*OKRA).page(), method="ocr")])
    assert (names(row), pages[0].lines) == (NAMES, ())


def test_a_group_heading_in_the_first_cell_of_a_ruled_row():
    rows = rows_of(listing().row(*OKRA), Sheet(2).row("Zorbamid 5 SC", "", "", "").row(*RICE))
    assert [group_heading(row) for row in rows] == ["Velotrin 20% EC", "Zorbamid 5 SC"]


def test_titles_between_ruled_pieces_are_group_headings():
    first = Sheet().text("*Velotrin 20% EC").row(*HEADINGS).row(*OKRA).text("*Zorbamid")
    rows = rows_of(first, Sheet(2, edges=(60, 120, 250, 380, 500)).row(*RICE))
    assert [(group_heading(row), names(row)) for row in rows] == [
        ("Velotrin 20% EC", NAMES),
        ("Zorbamid", NAMES),
    ]


def test_a_sentence_with_a_percentage_is_a_caption_and_stays_on_the_page():
    sheet = Sheet().text("Banks shall hold a margin of 15% as under:").row(*HEADINGS).row(*OKRA)
    (row,) = rows_of(sheet)
    assert (group_heading(row), [row.caption]) == ("", left_on(sheet))


def test_a_products_own_headings_end_with_it():
    sheet = (
        listing()
        .row(*OKRA)
        .group_heading("*Fumex 56% tablet")
        .row("*Commodity", "*Insect", "*Dose", "*Exposure period")
    )
    rows = rows_of(
        sheet.row("Grain", "Weevil", "3", "5")
        .group_heading("*Mixtures")
        .group_heading("*Zorbamid 5% SC")
        .row(*RICE)
    )
    assert [names(row)[-1] for row in rows] == ["Waiting (days)", "Exposure period", "Waiting (days)"]
    assert (group_heading(rows[2]), rows[2].caption) == ("Zorbamid 5% SC", "Mixtures")


def test_a_products_own_headings_may_be_in_plain_type():
    sheet = (
        listing()
        .row(*OKRA)
        .group_heading("*Fumex 56% tablet")
        .row("Commodity", "Insect", "Weight", "Exposure")
    )
    assert names(rows_of(sheet.row("Grain", "Weevil", "3", "5"))[1]) == [
        "Commodity",
        "Insect",
        "Weight",
        "Exposure",
    ]


def test_a_product_with_other_columns_borrows_no_headings():
    sheet = listing().row(*OKRA).group_heading("*Fumex 56% tablet")
    sheet.edges = (40, 250, 380, 480)
    sheet.row("*Commodity", "*Insect", "*Dose").row("Grain", "Weevil", "3").group_heading("*Ratex 2% CB")
    assert names(rows_of(sheet.row("Rat", "10", "Burrows"))[2]) == [""] * 3


def test_words_in_the_dose_column_get_no_headings():
    rows = rows_of(
        listing().row(*OKRA).group_heading("*Fumex 98% w/w").row("Grain", "Weevil", "Under cover", "24 g")
    )
    assert names(rows[1]) == [""] * 4


def test_a_new_section_inherits_nothing():
    prose = "The rates above apply from June.\nThey replace last year's.\n\n\n*Annex"
    rows = rows_of(listing().row(*OKRA).text(prose).text("*Stock held").row(*RICE).row(*OKRA))
    assert (group_heading(rows[1]), names(rows[1]), rows[1].caption) == ("", [""] * 4, "Stock held")


def test_other_columns_on_the_next_page_inherit_nothing():
    rows = rows_of(listing().row(*OKRA), Sheet(2, edges=(40, 220, 350, 560)).row("Akola", "12", "30"))
    assert (group_heading(rows[1]), names(rows[1])) == ("", [""] * 3)


def test_footnotes_and_running_feet_do_not_end_a_table():
    first = listing().row(*OKRA).text("~1 As revised in May.").foot("Crop Office Bulletin 1")
    rows = rows_of(first, Sheet(2).row(*RICE).foot("Crop Office Bulletin 2"))
    assert (group_heading(rows[1]), names(rows[1])) == ("Velotrin 20% EC", NAMES)


def test_an_indented_group_heading_ends_at_the_next_number():
    sheet = (
        Sheet(edges=(40, 70, 100, 300, 400))
        .row("*No.", "*Item", LEFT, "*Amount")
        .row("1.", "*Deductions", LEFT, LEFT)
    )
    rows = rows_of(sheet.row(UP, "(a)", "Fees", "40").row("2.", "Net loan", LEFT, "960"))
    assert [(group_heading(row), names(row)[-1]) for row in rows] == [
        ("Deductions", "Amount"),
        ("", "Amount"),
    ]


def test_merged_and_blank_cells_repeat_also_across_pages():
    first = listing().row(*OKRA).row(UP, "Aphid", "300", UP)
    rows = rows_of(first, Sheet(2).row("", "Mite", "350", "9").row("", "Thrips", "360", "9"))
    assert [values(row) for row in rows[1:]] == [
        ["Okra", "Aphid", "300", "7"],
        ["Okra", "Mite", "350", "9"],
        ["Okra", "Thrips", "360", "9"],
    ]


def test_a_blank_cell_takes_nothing_from_another_product_or_for_a_total():
    rows = rows_of(
        listing()
        .row(*OKRA)
        .row("", "Total", "250", "")
        .group_heading("*Zorbamid 5% SC")
        .row("", "Mite", "9", "3")
    )
    assert [values(row)[0] for row in rows] == ["Okra", "", ""]


def test_a_rule_that_stops_short_of_the_crops_still_parts_them():
    rows = rows_of(listing().row("Maize", "Borer\nand fly", "100", "5").row(UP, "Hispa", "400", "21"))
    assert [values(row)[0] for row in rows] == ["Maize", "Maize"]
    sheet = listing().row("Maize\n\n\nRice", "Borer", "100", "5")
    sheet.rules.append(Box(140, sheet.y - 20, 480, sheet.y - 20))
    sheet._write("Hispa", 145, sheet.y - 15)
    assert [values(row)[:2] for row in rows_of(sheet)] == [["Maize", "Borer"], ["Rice", "Hispa"]]


def test_a_cell_across_columns_takes_both_headings():
    rows = rows_of(listing().row(*OKRA).row("Gram", "Borer", "At flowering", LEFT))
    assert names(rows[1]) == ["Crop", "Pest", "Dose (ml) / Waiting (days)"]


def test_a_remark_beside_a_merged_cell_joins_its_row():
    (row,) = rows_of(listing().row(*OKRA).row(UP, "(Spray twice)", LEFT, LEFT))
    assert values(row) == [*OKRA, "(Spray twice)"]


def test_a_note_across_the_table_is_prose_under_its_product():
    rows = rows_of(listing().row(*OKRA).group_heading("Note: keep bees away.").row(*RICE))
    assert [(group_heading(row), row.sure) for row in rows] == [
        ("Velotrin 20% EC", sure) for sure in (True, False, True)
    ]


@pytest.mark.parametrize(
    ("above", "below", "whole"),
    [
        (
            ["Rice", "Stem borer, Brown", "400", "21"],
            ["", "hopper", "", ""],
            ["Rice", "Stem borer, Brown hopper", "400", "21"],
        ),
        (
            ["Rice (in the", "Hispa", "400", "21"],
            ["nursery)", "", "", ""],
            ["Rice (in the nursery)", "Hispa", "400", "21"],
        ),
        (["Rice", "Hispa", "400-", "21"], ["", "", "500", ""], ["Rice", "Hispa", "400-500", "21"]),
    ],
)
def test_a_row_split_by_a_page_break_is_one_row(above, below, whole):
    split, after = rows_of(listing().row(*above), Sheet(2).row(*below).row(*OKRA))
    assert (values(split), split.page, split.last_page, values(after)) == (whole, 1, 2, OKRA)


def test_boxes_and_page_borders_are_no_tables():
    sheet = Sheet(edges=(40, 480)).row("Never share your PIN.").row("Report fraud at once.")
    assert left_on(sheet) == ["Never share your PIN.", "Report fraud at once."]
    bordered = Sheet().text("Rates").row(*HEADINGS).row(*OKRA)
    bordered.rules += [Box(9, 9, 580, 9), Box(9, 830, 580, 830), Box(9, 9, 9, 830), Box(580, 9, 580, 830)]
    assert ([values(row) for row in rows_of(bordered)], left_on(bordered)) == ([OKRA], ["Rates"])


def test_double_borders_and_underlines_make_no_cells():
    sheet = Sheet().row(*HEADINGS).row("Okra\nseed crop", "Jassid", "250", "7")
    sheet.rules += [Box(r.left + 2, r.top + 2, r.right + 2, r.bottom + 2) for r in sheet.rules]
    sheet.rules.append(Box(43, sheet.y - 16, 120, sheet.y - 16))
    assert [values(row) for row in rows_of(sheet)] == [["Okra seed crop", "Jassid", "250", "7"]]


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.integers())
def test_ragged_scanned_rules_give_the_same_rows(seed):
    random = Random(seed)
    page = listing().row(*OKRA).row(UP, "Mite", "300", "9").group_heading("*Zorbamid 5% SC").row(*RICE).page()

    def ragged(rule: Box) -> Box:
        dx, dy = random.uniform(-1, 1), random.uniform(-1, 1)
        return Box(rule.left + dx, rule.top + dy, rule.right + dx + 0.5, rule.bottom + dy + 0.5)

    lines = tuple(
        replace(line, words=tuple(replace(w, bold=False) for w in line.words)) for line in page.lines
    )
    scan = replace(page, method="ocr", lines=lines, rules=tuple(map(ragged, page.rules)))
    clean, scanned = (
        [(group_heading(r), names(r), values(r)) for r in take_rows([p])[1]] for p in (page, scan)
    )
    assert scanned == clean


TEXTS = [
    "",
    "",
    LEFT,
    UP,
    "Okra",
    "*Crop",
    "*Dose",
    "250",
    "20\n4",
    "5\n\n9",
    "-",
    "1",
    "2",
    "Mite\nAphid",
    "~2",
    "*Vex 5% SC",
    "Total",
    "(Rs. lakh)",
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(
        st.lists(st.lists(st.sampled_from(TEXTS), min_size=4, max_size=4), max_size=5), min_size=1, max_size=3
    )
)
def test_no_figure_is_lost_from_any_grid(grids):
    sheets = [Sheet(n) for n in range(1, len(grids) + 1)]
    for sheet, grid in zip(sheets, grids, strict=True):
        for texts in grid:
            if set(texts) - {LEFT, UP}:
                sheet.row(*texts)
    kept = left_on(*sheets) + [
        text for row in rows_of(*sheets) for text in (group_heading(row), *names(row), *values(row))
    ]
    assert any("250" in text for text in kept) == any(line.text == "250" for s in sheets for line in s.lines)
