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
        (["संदर्भ सं – अं.बा./रा.भा./2019/532 दिनांक: 04-03-2019", "विषय: Fig loans"], "अं.बा./रा.भा./2019/532"),
        (["ज्ञाप. 3970/2/ज.सं./2019/डी-4 अकोला दिनॉक 04.03.2019", "विषय: Fig loans"], "3970/2/ज.सं./2019/डी-4"),
        (["F.No.1/4/2019-NS", "Dated: 04.03.2019", "Subject: Fig loans"], "1/4/2019-NS"),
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


@pytest.mark.parametrize(
    "line", ["Sub-limit for figs", "Re-sowing is paid", "Re. 1 a tree", "Sub-Standard loans"]
)
def test_a_word_that_opens_like_a_label_is_not_the_subject(line):
    reading = (
        Sheets().add("Fig Card at a Glance", bold=True, size=16).add("Margin: nil").add(line).add(BODY).read()
    )
    assert reading.facts.title == "Fig Card at a Glance"
    assert holding(reading, "Margin: nil").part == "body"


def test_a_particular_above_the_subject_is_not_letterhead():
    reading = Sheets().add("Hill Bank Ltd.").add("Limit Rs. 40,000").add("Sub: Fig loans").add(BODY).read()
    assert "Limit Rs. 40,000" in quotable(reading)
    assert "Hill Bank" not in quotable(reading)


@pytest.mark.parametrize("y", [40, 800])
def test_a_number_and_date_on_every_page(y):
    sheets = Sheets().add("Sub: Fig loans").add(BODY).turn().add(sentences(2))
    for page in (1, 2):
        sheets.put("Circular No. HB/2031/7", 70, y, page=page).put("Date: 4 March 2031", 300, y, page=page)
        sheets.put(f"Page {page}", 480, y, page=page)
    facts = sheets.read().facts
    assert (facts.numbers, facts.date) == (("HB/2031/7",), datetime.date(2031, 3, 4))


def test_the_day_on_which_a_browser_printed_it_is_not_its_date():
    sheets = Sheets().add("Fig Loans", bold=True, size=16).add(BODY).turn().add(sentences(2))
    for page in (1, 2):
        sheets.put("04/03/2031", 70, 40, page=page).put("Fig Loans", 300, 40, page=page)
    assert sheets.read().facts.date is None


def test_another_governments_resolution_is_not_titled_by_its_preamble():
    sheets = Sheets().add("अंजीर बागांसाठी अनुदान देण्याबाबत.", left=380).add("गोवा शासन", bold=True)
    sheets.add("शासन निर्णय क्रमांक: अंजीर-२०३१/प्र.क्र.४/३-अ").add("दिनांक: ६ मे, २०३१").add("प्रस्तावना :", bold=True)
    assert sheets.add("बाब विचाराधीन होती.").read().facts.title == "अंजीर बागांसाठी अनुदान देण्याबाबत"


def test_rules_in_a_gazette_are_titled_by_their_first_clause():
    sheets = Sheets().add("EXTRAORDINARY", bold=True).add("PUBLISHED BY AUTHORITY", bold=True)
    reading = sheets.add("1. These rules may be called the Fig Grading Rules, 2031.").read()
    assert reading.facts.title == "Fig Grading Rules, 2031"


@pytest.mark.parametrize("subject", ["Velotrin 20% EC", "Revised doses of Velotrin 20% EC on vegetables"])
def test_a_product_that_only_the_subject_names_is_on_each_row(subject):
    sheets = Sheets().add(f"Sub: {subject}").table([["Crop", "Pest", "Dose"], ["Okra", "Mite", "250"]])
    text = f"Sub: {subject}\n\n|Crop|Pest|Dose|\n|-|-|-|\n|Okra|Mite|250|"
    for reading in (sheets.read(), read_file("a.md", text.encode())):
        assert holding(reading, "Okra").group_heading == "Velotrin 20% EC"


@pytest.mark.parametrize(
    "above",
    [
        ["HILL TOWN UNIVERSITY, SATARA"],
        ["Hill Growers Bank Ltd., Hadapsar, Pune"],
        ["FIG RESEARCH INSTITUTE", "(Council of Orchard Research)"],
        ["P.O. Hill Town - 412 301, (MAHARASHTRA)"],
        ["अंजीर संशोधन संस्थान, पुणे"],
        ["Head Office : Market Yard"],
        ["Quality Assurance Cell"],
        ["CONFIDENTIAL"],
        ["(For Office Use)"],
        ["FORM-3"],
        ["प्रपत्र-१६"],
        ["C I R C U L A R"],
    ],
)
def test_what_stands_above_any_title_is_not_the_title(above):
    lines = [*above, "Loans for Fig Orchards"]
    sheets = Sheets()
    for line in lines:
        sheets.add(line, bold=True, after=20)
    page = "".join(f"<p><b>{line}</b></p>" for line in lines) + f"<p>{BODY}</p>"
    for reading in (sheets.add(BODY).read(), read_file("a.html", page.encode())):
        assert reading.facts.title == "Loans for Fig Orchards"


@pytest.mark.parametrize("line", ["SATARA", "It is to inform that the quarters below are vacant"])
def test_a_lone_word_or_a_sentence_in_bold_is_a_doubtful_title(line):
    facts = Sheets().add("Hill Bank Ltd.").add(line, bold=True).add(BODY).read().facts
    assert (facts.title, facts.warnings[0].kind) == (line, "title")


def test_one_word_at_the_very_top_is_a_sure_title():
    facts = Sheets().add("FIG", bold=True, size=16).add(BODY).read().facts
    assert (facts.title, [warning.kind for warning in facts.warnings]) == ("FIG", ["no_date"])


def test_a_stray_bullet_does_not_end_the_opening():
    sheets = Sheets().add("•").add("Date: 04.03.2031 Tender No. HB/EST/36").add("Fig Crates", bold=True)
    facts = sheets.add(BODY).read().facts
    assert (facts.title, facts.numbers) == ("Fig Crates", ("HB/EST/36",))
    assert facts.date == datetime.date(2031, 3, 4)


def test_the_days_of_an_event_are_not_the_date_of_issue():
    rows = "<tr><td>Pruning</td><td>7 Jan 2031</td></tr><tr><td>Fig Fair</td><td>20, 21 Feb 2031</td></tr>"
    reading = read_file("a.html", f"<h1>Orchard Calendar</h1><table>{rows}</table>".encode())
    assert reading.facts.date is None
    assert holding(reading, "Fig Fair").kind == "row"


def test_a_form_that_is_one_table_is_titled_by_its_top_row_and_not_by_what_follows():
    rows = "".join(f"<tr><td>Name of grower {n}</td><td>Village</td></tr>" for n in "ABCDEFGHIJ")
    top = "<tr><td colspan=2><b>Fig Loan Application</b></td></tr>"
    page = f"<table>{top}{rows}</table><p>Circular No. HB/2029/4 dated 4.3.2029</p><h2>Papers Needed</h2>"
    facts = read_file("a.html", page.encode()).facts
    assert (facts.title, facts.numbers, facts.date) == ("Fig Loan Application", (), None)


def test_the_number_of_a_house_is_not_the_number_of_the_document():
    sheets = Sheets().add("No.1, Pumping Station Road, Chennai - 600 002").add("Water Connections", bold=True)
    assert sheets.add(BODY).read().facts.numbers == ()


def test_a_subject_runs_on_after_a_postposition_and_ends_at_a_bar_for_a_danda():
    sheets = Sheets().add("विषय: अंजीर समिति के", bold=True, after=0).add("पुनर्गठन के संबंध में |", after=0)
    title = sheets.add("महाशय,", after=0).add(BODY).read().facts.title
    assert title.rstrip(" |") == "अंजीर समिति के पुनर्गठन के संबंध में"


def test_a_name_over_an_address_is_no_title():
    sheets = Sheets().add("Hill Central Bank पहाड़ी बैंक लि0", bold=True, size=14, after=0)
    sheets.add("Head Office : 24 New Market प्रधान कार्यालय 24", bold=True, size=14, after=30)
    assert sheets.add("Deposit Insurance", size=18).add(BODY).read().facts.title == "Deposit Insurance"
