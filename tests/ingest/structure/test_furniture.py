import pytest

from tests.ingest.structure.typeset import Sheets, holding, quotable, sentences, titled

SUBJECTS = [
    "Eligible Growers",
    "Amount Lent",
    "Security Taken",
    "Interest Charged",
    "Repayment Terms",
    "Overdue Loans",
]


def test_running_heads_and_page_numbers_stay_in_the_page_text_only():
    sheets = titled().add(sentences(60)).add(sentences(60, "deed")).add(sentences(60, "bill"))
    for page in range(1, len(sheets.lines) + 1):
        sheets.put(f"Orchard Handbook {page + 10}", 70, 40, page=page).put(f"- {page} -", 290, 790, page=page)
    reading = sheets.read()
    assert "Handbook" not in quotable(reading)
    assert "- 2 -" not in quotable(reading)
    assert reading.pages[1].text.startswith("Orchard Handbook 12\n")


def test_a_lone_figure_in_a_cell_at_the_top_of_a_page_is_no_page_number():
    sheets = titled().add(sentences(2)).turn()
    sheets.y = 60
    sheets.table([("Crop", "Pest", "Wait"), ("", "", "20"), ("Fig", "Mite", "4")])
    assert "20" in quotable(sheets.read())


def test_a_printed_web_page_loses_its_banner_and_menu():
    sheets = (
        Sheets().put("GROWERS PORTAL", 70, 40, size=24).put("Home | About | Crops | Pests | Contact", 70, 90)
    )
    reading = sheets.add("Care of Fig Trees", bold=True).add(sentences(3)).read()
    assert quotable(reading).split() == f"Care of Fig Trees {sentences(3)}".split()


def test_the_filing_systems_stamp_is_dropped():
    sheets = (
        titled().add(sentences(3)).put("FIG-19015/1/2031-DESK ORCHARDS", 40, 8).put("I/123456/2031", 36, 40)
    )
    assert "2031" not in quotable(sheets.read())


def test_a_title_repeated_over_an_annex_heads_it_once():
    sheets = titled().add(sentences(3))
    for page in range(2, 9):
        sheets.turn().add(sentences(4, f"page{page}"))
        if page > 5:
            sheets.put("Annex II", 280, 50, bold=True)
    reading = sheets.read()
    assert holding(reading, "page8 0").context == "Annex II"
    assert holding(reading, "page5 0").context == ""


def test_a_letterheads_foot_is_dropped_but_a_helpline_in_the_text_is_not():
    sheets = titled().add(sentences(3))
    sheets.y = 690
    sheets.add("Growers may call Tel: 1800 000 000 for help.")
    sheets.put("Head Office, Mill Road, Tel: 020 5550 0000", 70, 770, size=8)
    text = quotable(
        sheets.put("Caution: the bank never sends mails asking for passwords.", 70, 782, size=8).read()
    )
    assert "1800 000 000" in text
    assert "Mill Road" not in text
    assert "passwords" not in text


def _with_contents(entry):
    sheets = titled().turn().add("Contents", bold=True)
    for number, subject in enumerate(SUBJECTS, 1):
        sheets.add(entry.format(number=number, subject=subject))
    for number, subject in enumerate(SUBJECTS, 1):
        sheets.turn().add(f"{number}. {subject}", bold=True).add(sentences(3, f"item{number}"))
    return sheets.read()


def test_contents_pages_are_dropped_however_they_are_set():
    for entry in (
        "{number}. {subject} ........ {number}",
        "{number}. {subject} {number}",
        "{number}. {subject}",
    ):
        reading = _with_contents(entry)
        assert [passage.page for passage in reading.passages] == [1, 3, 4, 5, 6, 7, 8]
        assert holding(reading, "item2 0").context == "2. Amount Lent"


def test_the_contents_of_a_kit_are_content():
    sheets = titled().add(sentences(2)).add("Contents", bold=True)
    for item in ("Gloves ........ 4", "Masks ........ 2", "Traps ........ 12", "Lures ........ 6"):
        sheets.add(item)
    assert "Traps" in quotable(sheets.read())


def test_a_sentence_about_signing_is_no_stamp():
    sentence = "Digitally signed by the grower, the form needs no witness."
    assert holding(titled().add(sentence).read(), sentence)


def test_signature_stamp_and_copies_are_dropped_and_the_annex_is_kept():
    sheets = titled().add(sentences(3)).add("Yours faithfully,")
    sheets.put("TEST SIGNER", 280, sheets.y, size=18).put(
        "Digitally signed by TEST SIGNER", 380, sheets.y, size=7
    )
    sheets.put("Date: 2031.01.02 10:00:00 +05'30'", 380, sheets.y + 12, size=7)
    sheets.y += 40
    sheets.add("(Test Signer)").add("General Manager").add("Copy to:").add("1. The Auditor").add(
        "2. Guard file"
    )
    reading = sheets.turn().add("Annex I", bold=True).add(sentences(3, "deed")).read()
    assert [passage.text for passage in reading.passages[1:]] == [sentences(3), sentences(3, "deed")]
    assert reading.facts.signatory == "Test Signer, General Manager"


@pytest.mark.parametrize("number", ["PAGE ( 2 )", ": 2 :", ":: 2::", "Contd….2…/-"])
def test_a_page_number_however_it_is_dressed(number):
    reading = titled().add("The fee is Rs. 400").turn().put(number, 280, 60).add("The fine is Rs. 50").read()
    assert "2" not in quotable(reading)


def test_a_rule_that_mentions_e_mail_low_on_the_page_is_no_letterhead():
    sheets = titled().add(sentences(2))
    sheets.y = 620
    sheets.add("यह योजना शिकायतों के लिए एक पोर्टल और एक ईमेल की", after=0).add("सुविधा देती है।")
    assert "सुविधा देती है" in quotable(sheets.read())


def test_letter_paper_on_a_second_page_heads_nothing():
    def paper(sheets, name, drift):
        sheets.put(name, 300, 30 + drift, bold=True, size=16)
        return sheets.put("Head Office: Fort Road, Hill Town - 400 001", 100, 770 + drift, size=9)

    sheets = paper(Sheets(), "Hill Gramin Bank", 0).add("No. HB/ADV/45").add("Sub: Results")
    paper(sheets.add(sentences(3)).turn(), "Hill Gramln Bank", 12).add(sentences(3, "deed"))
    reading = sheets.turn().add(sentences(3, "bill")).turn().add(sentences(3, "form")).read()
    assert "Graml" not in quotable(reading)
    assert "Fort Road" not in quotable(reading)


@pytest.mark.parametrize("signed", [("सही /", "विशेष अधिकारी,"), ("Name & Signature of the Applicant",)])
def test_a_signature_heads_nothing(signed):
    sheets = titled().add(sentences(2))
    for line in signed:
        sheets.add(line, bold=True, left=330)
    assert holding(sheets.add(sentences(3, "deed")).read(), "deed 0").context == ""
