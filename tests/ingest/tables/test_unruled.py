import pytest

from ingest.read import read_file
from tests.ingest.structure.typeset import holding, quotable, sentences, titled
from tests.pdfs import chromium_pdf

COLUMNS = (70, 220, 330, 440)


def typed(*lines: str, sheets=None, columns=COLUMNS, bold=()):
    """Each line has its cells between bars, and an empty one is a blank line."""
    sheets = sheets or titled()
    for index, line in enumerate(lines):
        for x, cell in zip(columns, line.split("|"), strict=False):
            if cell:
                sheets.put(cell, x, sheets.y, bold=index in bold)
        sheets.y += 14
    return sheets


def texts(sheets) -> list[str]:
    return [passage.text for passage in sheets.read().passages[1:]]


def test_a_blank_dose_does_not_let_the_water_take_its_place():
    assert texts(typed("Crop|Pest|Dose|Water", "Okra|Mite|250|200", "Rice|Hispa||400", "|Gall fly|90|")) == [
        "Crop: Okra | Pest: Mite | Dose: 250 | Water: 200",
        "Crop: Rice | Pest: Hispa | Water: 400",
        "Crop: Rice | Pest: Gall fly | Dose: 90",
    ]


def test_wrapped_headings_and_cells_and_a_product_across_the_table():
    sheets = typed(
        "Crop|Pest|Dose|Waiting",
        "||(ml)|(days)",
        "Velotrin 20% EC",
        "Okra|Fruit and|250|7",
        "|shoot borer",
        "Rice|Hispa|90|14",
    )
    passage = holding(sheets.read(), "Okra")
    assert passage.text == "Crop: Okra | Pest: Fruit and shoot borer | Dose (ml): 250 | Waiting (days): 7"
    assert passage.group_heading == "Velotrin 20% EC"


def test_a_figure_beside_the_last_line_of_its_label():
    sheets = typed(
        "Service|Fee", "Cheque book|Rs. 50", "Closing an account", "within a year|Rs. 500", bold=[0]
    )
    assert texts(sheets)[1] == "Service: Closing an account within a year | Fee: Rs. 500"


def test_a_table_runs_on_to_the_next_page_and_another_does_not_inherit():
    sheets = typed("Crop|Dose|Water", "Okra|250|200", "Rice|90|400").turn()
    typed("Maize||300", "", "", "Mandi|Bags|Price", "Akola|40|900", "Washim|30|800", sheets=sheets)
    assert texts(sheets)[2:4] == ["Crop: Maize | Water: 300", "Mandi: Akola | Bags: 40 | Price: 900"]


def test_labels_keep_their_values():
    sheets = typed(
        "Seed rate for the|: 4 kg on light soil,", "rainfed crop|and 5 kg on heavy", "Spacing|: 90 cm"
    )
    assert texts(sheets) == [
        "Seed rate for the rainfed crop : 4 kg on light soil, and 5 kg on heavy\nSpacing : 90 cm"
    ]


def test_each_colon_keeps_its_own_label():
    sheets = typed("Early figs|: 2 kg an acre", "(late or red)|: 5 kg an acre", "Hybrids|: 1 kg an acre")
    assert texts(sheets) == [
        "Early figs : 2 kg an acre\n(late or red) : 5 kg an acre\nHybrids : 1 kg an acre"
    ]


def test_a_sentence_within_a_list_is_not_cut_at_its_columns():
    sentence = "The land is dug in May and then left to dry in the sun"
    sheets = typed("Seed rate|: 4 kg", "Spacing|: 90 cm", sentence, "Depth|: 3 cm", columns=(70, 150))
    assert sentence in texts(sheets)[0]


def test_slabs_keep_their_rates():
    assert texts(typed("Up to 50,000|7%", "50,001 to 90,000|9%")) == [
        "Up to 50,000 | 7%\n50,001 to 90,000 | 9%"
    ]


def test_headings_that_have_run_together_name_no_column():
    sheets = typed(
        "Crop|Dose in ml for one acre, with water", "Okra|250|200", "Rice|90|400", "Gram||300", bold=[0]
    )
    assert texts(sheets)[-1] == "Gram | 300"
    assert "columns" in [warning.kind for warning in sheets.read().facts.warnings]


def test_a_justified_line_is_not_a_row():
    sheets = titled().add(sentences(2), after=0)
    for y in (sheets.y, sheets.y + 14):
        x = 70
        for word in ["and", "pay", "2500", "or", "4500", "to", "them"]:
            sheets.put(word, x, y)
            x += len(word) * 5.5 + 30
    assert {passage.kind for passage in sheets.read().passages} == {"prose"}


def test_a_table_typed_with_spaces():
    text = "Sprays\n\nCrop     Dose    Water\nOkra      250      200\nRice               400\n\nMix well."
    passages = read_file("a.txt", text.encode()).passages
    assert [(p.place, p.text) for p in passages if p.kind == "row"][1] == (
        "table 1, row 2",
        "Crop: Rice | Water: 400",
    )


@pytest.mark.slow
def test_a_printed_web_page_whose_cells_are_centred(tmp_path):
    html = """<h1>Sprays</h1><table cellpadding=8><tr><th>Crop<th>Pest<th>Dose (ml)<th>Water (l)
    <tr><td>Okra<td>Fruit Borer<br>White Fly<td align=right>250<td align=right>200
    <tr><td>Red Gram<br>(Tur)<td>Pod Fly<td><td align=right>400</table>"""
    assert [passage.text for passage in read_file("a.pdf", chromium_pdf(html, tmp_path)).passages[1:]] == [
        "Crop: Okra | Pest: Fruit Borer White Fly | Dose (ml): 250 | Water (l): 200",
        "Crop: Red Gram (Tur) | Pest: Pod Fly | Water (l): 400",
    ]


def test_labels_with_values_in_words_above_the_first_figure_are_part_of_the_list():
    lines = ("Address for|The Manager of the Bank", "sending bids|Station Road, Akola", "")
    sheets = typed(
        *lines, "Bids open on|15-12-2031", "Last date|30-12-2031", "Deposit|Rs. 20,000", columns=(70, 250)
    )
    listed = "\n".join(texts(sheets))
    assert "Address for sending bids | The Manager of the Bank Station Road, Akola" in listed


def test_an_item_under_the_headings_and_sub_headings_between_its_rows():
    sheets = typed("Work|Length|Height|Area", bold=[0])
    sheets.put("5", 50, sheets.y).put(
        "Plastering in two coats with all labour included", 70, sheets.y
    ).y += 14
    typed("Outer face :", "All round|50|2|100", "Inner face :", "West|12|2|24", "East|8|2|16", sheets=sheets)
    reading = sheets.read()
    assert "Plastering in two coats" in quotable(reading)
    assert holding(reading, "All round").text == "Work: All round | Length: 50 | Height: 2 | Area: 100"
    assert [holding(reading, side).group_heading for side in ("All round", "West", "East")] == [
        "Outer face :",
        "Inner face :",
        "Inner face :",
    ]
