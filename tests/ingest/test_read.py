from fpdf import FPDF

from ingest.read import read_file
from tests.ingest.structure.typeset import holding, sentences


def test_a_pdf_is_read_into_facts_and_passages():
    pdf = FPDF()
    pdf.add_page()
    for style, text in [
        ("", "Circular No. 12/2031 dated 6 May 2031"),
        ("B", "Sub: Loans for fig orchards"),
        ("B", "1. Security"),
        ("", sentences(4)),
    ]:
        pdf.set_font("Helvetica", style, 11)
        pdf.multi_cell(0, 6, text, new_x="LMARGIN")
        pdf.ln(4)
    reading = read_file("fig.pdf", bytes(pdf.output()))
    assert (reading.facts.title, reading.facts.numbers) == (
        "Loans for fig orchards",
        ("Circular No. 12/2031",),
    )
    assert [(passage.context, passage.text) for passage in reading.passages[1:]] == [
        ("1. Security", sentences(4))
    ]


def test_a_format_with_no_pages_is_cited_by_its_section():
    text = f"# Fig loans\n\n2. {sentences(3, 'form')}"
    text += f"\n\n## Terms\n\n### Security\n\n{sentences(3)}\n\n## Fees\n\nNone."
    reading = read_file("fig.md", text.encode())
    assert [(passage.place, passage.context) for passage in reading.passages] == [
        ("Opening", ""),
        ("Paragraph 2", ""),
        ("Security", "Terms › Security"),
        ("Fees", "Fees"),
    ]
    assert all(passage.page == 1 and not passage.regions for passage in reading.passages)


def test_a_sheet_of_rows_is_titled_by_its_name():
    reading = read_file("fig_rates.csv", b"Crop,Limit\nFig,4000\nLime,5000\n")
    assert (reading.passages[0].part, reading.passages[0].text) == ("heading", "fig rates")
    assert holding(reading, "Lime").kind == "row"


def test_a_note_of_one_line_can_answer():
    reading = read_file("note.txt", b"The fig loan limit is Rs. 40,000.")
    assert [passage.part for passage in reading.passages if "40,000" in passage.text] == ["heading", "body"]
