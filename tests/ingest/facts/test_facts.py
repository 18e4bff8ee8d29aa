import datetime

import pytest

from ingest.read import read_file
from tests.ingest.structure.typeset import Sheets, holding, quotable, sentences

BODY = "All branches are asked to check each claim against the register before it is paid."


def test_a_bank_circular():
    sheets = Sheets().add("RESERVE BANK OF INDIA", bold=True, size=16).add("RBI/2031-32/46")
    sheets.put("May 6, 2031", 440, sheets.y).add("ABCD.CO.BC.No.10/07.03.010/2031-32")
    sheets.add("(Updated as on June 2, 2033)").add("(Updated as on July 9, 2032)")
    sheets.add("All Orchard Banks (excluding", after=0).add("Hill Banks)").add("Madam / Dear Sir,")
    sheets.add("Loans for Fig Orchards", bold=True)
    reading = sheets.add(
        f"Please refer to ABCD.CO.BC.No.3/07.03.010/2029-30 dated May 1, 2029. {BODY}"
    ).read()
    facts = reading.facts
    assert facts.title == "Loans for Fig Orchards"
    assert facts.numbers == ("RBI/2031-32/46", "ABCD.CO.BC.No.10/07.03.010/2031-32")
    assert facts.cites == ("ABCD.CO.BC.No.3/07.03.010/2029-30",)
    assert (facts.date, facts.updated_on) == (datetime.date(2031, 5, 6), datetime.date(2033, 6, 2))
    assert facts.addressees == "All Orchard Banks (excluding Hill Banks)"
    assert [passage.part for passage in reading.passages] == ["heading", "body"]
    assert reading.passages[0].text.startswith("RBI/2031-32/46\nABCD")
    assert reading.passages[0].text.endswith("Banks)\nLoans for Fig Orchards")


def test_a_resolution():
    sheets = (
        Sheets()
        .add("अंजीर बागांसाठी अनुदान मंजूर करण्याबाबत.", bold=True, left=380)
        .add("महाराष्ट्र शासन", bold=True)
    )
    sheets.add("कृषि विभाग").add("शासन निर्णय क्रमांकः अंजीर-२०३१/प्र.क्र.४१७/११-अे,").add("मंत्रालय, मुंबई ४०० ०३२")
    sheets.add("दिनांक : ६ मे, २०३१").add("वाचा :- शासन निर्णय क्र. अंजीर-२०२९/प्र.क्र.८/११-अे, दि.१.२.२०२९")
    sheets.add("प्रस्तावना :-", bold=True).add("प्रति हेक्टर रु. ९,००० देण्याची बाब विचाराधीन होती.")
    sheets.add("शासन निर्णय :- प्रति हेक्टर रु. ७,००० देण्यास मान्यता देण्यात येत आहे.")
    sheets.add("२. या निर्णयाचा संकेतांक २०३१०५०६१२०००००००१ असा आहे.")
    sheets.add("महाराष्ट्राचे राज्यपाल यांच्या आदेशानुसार व नावाने,").add("( आशा राव )").add("उप सचिव, महाराष्ट्र शासन")
    reading = sheets.add("प्रत,").add("१. महालेखापाल, मुंबई.").add("२. निवड नस्ती.").read()
    facts = reading.facts
    assert facts.title == "अंजीर बागांसाठी अनुदान मंजूर करण्याबाबत"
    assert facts.numbers == ("अंजीर-२०३१/प्र.क्र.४१७/११-अे", "203105061200000001")
    assert facts.cites == ("अंजीर-२०२९/प्र.क्र.८/११-अे",)
    assert (facts.date, facts.language) == (datetime.date(2031, 5, 6), "mr")
    assert holding(reading, "९,०००").part == "preamble"
    assert (holding(reading, "७,०००").part, holding(reading, "७,०००").context) == ("body", "शासन निर्णय")
    assert "महालेखापाल" not in quotable(reading)


def test_a_cover_names_the_scheme_and_not_the_ministry():
    sheets = Sheets().add("OPERATIONAL GUIDELINES", bold=True, size=30, after=60)
    sheets.add("Orchard Renewal Scheme", bold=True, size=18, after=200)
    sheets.add("Ministry of Orchards", bold=True).add("Government of India", bold=True)
    facts = sheets.turn().add(sentences(9)).turn().add(sentences(9, "deed")).read().facts
    assert facts.title == "OPERATIONAL GUIDELINES – Orchard Renewal Scheme"
    assert (facts.numbers, facts.date) == ((), None)


@pytest.mark.parametrize(
    ("opening", "number"),
    [
        (["Hill Bank Ltd.", "KCC-2019/07", "Date: 04/03/2019", "Sub: Fig loans"], "KCC-2019/07"),
        (["Circular No. 12/2019 dated 4th March 2019", "Subject: Fig loans"], "Circular No. 12/2019"),
        (["Ref: HO/ADV/45 Date: 04.03.2019", "To,", "All Branches", "Sir,", "Sub: Fig loans"], "HO/ADV/45"),
        (["Ref. No. HO/ADV/45", "Pune, 4 March 2019", "Dear Sir,", "Fig loans"], "HO/ADV/45"),
        (
            ["No. 3-7/2019-Credit", "Dated the 4th March, 2019", "Sub:- Fig loans", "Ref: AB/12/2011"],
            "3-7/2019-Credit",
        ),
        (["जा.क्र. कर्ज/४५/२०१९ दि. ४/३/२०१९", "विषय : Fig loans", "संदर्भ : क्र. कर्ज/९/२०११"], "कर्ज/४५/२०१९"),
        (["परिपत्र संख्या 12/2019", "दिनांक 4 मार्च 2019", "विषय: Fig loans"], "परिपत्र संख्या 12/2019"),
        (["Sub: Fig loans", "Circular No: KCC-2019/07", "Date: 2019-03-04"], "KCC-2019/07"),
        (["# Fig loans", "Circular KCC-2019/07", "4 March 2019"], "KCC-2019/07"),
        (["# Hill District Bank", "Number: KCC-2019/07 | Date: 4 March 2019", "## Fig loans"], "KCC-2019/07"),
        (["Circular No.: KCC-2019/07\nDate: 4 March 2019\nSubject: Fig loans"], "KCC-2019/07"),
    ],
)
def test_an_offices_own_format_with_pages_and_without(opening, number):
    sheets = Sheets()
    for line in "\n".join(opening).splitlines():
        sheets.add(line.lstrip("# "), bold=line.startswith("#"))
    for reading in (sheets.add(BODY).read(), read_file("notice.md", "\n\n".join([*opening, BODY]).encode())):
        facts = reading.facts
        assert (facts.title, facts.numbers, facts.date) == ("Fig loans", (number,), datetime.date(2019, 3, 4))
        assert holding(reading, BODY).part == "body"


@pytest.mark.parametrize(
    "line", ["Last Date: 30.06.2031", "Valid up to 30.06.2031", "Fig 30.06.2031", "1.4.2031 - 30.6.2031"]
)
def test_a_deadline_under_the_title_is_content_and_not_the_date_of_issue(line):
    reading = Sheets().add("Fig Loan Notice", bold=True, size=16).add(line).add(BODY).read()
    assert reading.facts.date is None
    assert holding(reading, line).part == "body"


def test_a_number_or_date_in_a_sentence_is_not_the_documents_own():
    reading = (
        Sheets().add("Circular KCC-2019/07 dated 04.03.2019 is withdrawn.").add(BODY).read("fig_loans.pdf")
    )
    assert (reading.facts.numbers, reading.facts.date, reading.facts.title) == ((), None, "fig loans")
    assert reading.facts.cites == ("KCC-2019/07",)


@pytest.mark.parametrize(
    "name", ["rates_2019-03-04.pdf", "rates 04.03.2019.pdf", "rates_4_March_2019.pdf", "20190304.pdf"]
)
def test_the_date_in_the_files_name_is_the_fallback(name):
    assert Sheets().add(BODY).read(name).facts.date == datetime.date(2019, 3, 4)
    assert Sheets().add("Date: 1 May 2020").add(BODY).read(name).facts.date == datetime.date(2020, 5, 1)
