import pytest
from docx import Document
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from ingest.errors import WrongFormatError
from tests.ingest.formats.files import read, saved

NS = nsdecls("w")


def document(*paragraphs: str):
    made = Document()
    for xml in paragraphs:
        made.element.body.sectPr.addprevious(parse_xml(f"<w:p {NS}>{xml}</w:p>"))
    return made


def run(text: str, look: str = "") -> str:
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def item(text: str, depth: int = 0, list_id: int = 90, mark: str = "") -> str:
    number = f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{list_id}"/></w:numPr>'
    return f"<w:pPr>{number}<w:rPr>{mark}</w:rPr></w:pPr>" + (run(text) if text else "")


def test_headings_and_styled_lists():
    made = Document()
    made.add_heading("Seed subsidy", 2)
    for text in ("Apply.", "Wait."):
        made.add_paragraph(text, "List Number")
    assert read("a.docx", saved(made)) == ["## Seed subsidy", "1. Apply.", "2. Wait."]


def test_automatic_numbers_nest_restart_and_skip_deleted_items():
    made = document(
        item("One"),
        item("Sub", 1),
        item("Sub", 1),
        item("", mark="<w:del/>"),
        item("Two"),
        item("Sub", 1),
        item("Again", list_id=91),
        item("On", list_id=91),
    )
    levels = "".join(
        f'<w:lvl w:ilvl="{n}"><w:start w:val="1"/><w:numFmt w:val="{style}"/>'
        f'<w:lvlText w:val="{text}"/></w:lvl>'
        for n, (style, text) in enumerate([("hindiNumbers", "%1."), ("lowerRoman", "%1(%2)")])
    )
    restart = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride>'
    for xml in (
        f'<w:abstractNum {NS} w:abstractNumId="90">{levels}</w:abstractNum>',
        f'<w:num {NS} w:numId="90"><w:abstractNumId w:val="90"/></w:num>',
        f'<w:num {NS} w:numId="91"><w:abstractNumId w:val="90"/>{restart}</w:num>',
    ):
        made.part.numbering_part.element.append(parse_xml(xml))
    labels = [line.split()[0] for line in read("a.docx", saved(made))]
    assert labels == ["१.", "१(i)", "१(ii)", "२.", "२(i)", "७.", "८."]


def test_changes_are_accepted_and_hidden_text_left_out():
    changed = (
        f"<w:del><w:r><w:delText>400</w:delText></w:r></w:del><w:ins>{run('5')}</w:ins>{run('00', '<w:b/>')}"
    )
    unseen = (
        run(" secret", "<w:vanish/>")
        + run(" 300", "<w:strike/>")
        + f"<w:moveFrom>{run(' moved')}</w:moveFrom>"
    )
    link = "<w:hyperlink>" + run(" a hectare.", '<w:vanish w:val="0"/>') + "</w:hyperlink>"
    assert read("a.docx", saved(document(run("Rs. ") + changed + unseen + link))) == ["Rs. 500 a hectare."]


def test_a_footnote_is_read_and_its_mark_stays_out_of_the_figure():
    made = document(run("Limit 50") + '<w:r><w:footnoteReference w:id="4"/></w:r>')
    notes = (
        f'<w:footnotes {NS}><w:footnote w:id="4"><w:p>{run("In thousands.")}</w:p></w:footnote></w:footnotes>'
    )
    part = Part(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, notes.encode(), made.part.package)
    made.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    assert read("a.docx", saved(made)) == ["Limit 50 1", "1 In thousands."]


def test_a_table_with_a_group_heading_a_merged_cell_and_a_deleted_row():
    made = Document()
    rows = [
        ["Crop", "Pest", "Dose"],
        ["Velotrin 20% EC"],
        ["Okra", "Jassid", "250"],
        ["", "Mite", "300"],
        ["Rice", "Hispa", "1"],
    ]
    table = made.add_table(len(rows), 3)
    for row, texts in zip(table.rows, rows, strict=True):
        for cell, text in zip(row.cells, texts, strict=False):
            cell.text = text
    table.cell(1, 0).merge(table.cell(1, 2))
    table.cell(2, 0).merge(table.cell(3, 0))
    table.rows[4]._tr.insert(0, parse_xml(f"<w:trPr {NS}><w:del/></w:trPr>"))
    assert read("a.docx", saved(made)) == [
        "[table 1, row 3; Velotrin 20% EC] Crop: Okra | Pest: Jassid | Dose: 250",
        "[table 1, row 4; Velotrin 20% EC] Crop: Okra | Pest: Mite | Dose: 300",
    ]


def test_text_in_a_legacy_font_is_refused_and_never_stored_as_gibberish():
    with pytest.raises(WrongFormatError, match="Save it as PDF"):
        read("a.docx", saved(document(run("fdlku vuqnku", '<w:rFonts w:ascii="Kruti Dev 010"/>'))))
