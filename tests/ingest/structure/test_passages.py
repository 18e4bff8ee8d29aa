import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from index.reading import MAX_CONTEXT, MAX_TEXT
from ingest.errors import EmptyFileError
from ingest.page import Box
from tests.ingest.structure.typeset import BOTTOM, HEIGHT, Sheets, holding, quotable, sentences, titled


def test_each_numbered_paragraph_is_a_passage_under_its_headings():
    sheets = titled().add("Chapter II – Lending", bold=True).add("A. Security", bold=True)
    sheets.add(f"4. {sentences(3, 'deed')}").add(f"5. {sentences(3, 'pledge')}")
    reading = sheets.add("B. Interest", bold=True).add(f"6. {sentences(3, 'rate')}").read()
    assert [(passage.context, passage.text) for passage in reading.passages[1:]] == [
        ("Chapter II – Lending › A. Security", f"4. {sentences(3, 'deed')}"),
        ("Chapter II – Lending › A. Security", f"5. {sentences(3, 'pledge')}"),
        ("Chapter II – Lending › B. Interest", f"6. {sentences(3, 'rate')}"),
    ]


def test_a_long_paragraph_is_cut_at_sentence_ends():
    passages = titled().add(sentences(30)).read().passages[1:]
    assert " ".join(passage.text for passage in passages) == sentences(30)
    assert all(300 <= len(passage.text) <= 700 and passage.text.endswith(".") for passage in passages)


def test_an_overlong_sentence_is_cut_at_clause_ends():
    text = "; ".join(f"the fee for locker {n} is Rs. 1, 000 in a year" for n in range(40))
    passages = titled().add(f"Provided {text}.").read().passages[1:]
    assert len(passages) > 1
    assert all(passage.text.endswith(("year;", "year.")) for passage in passages)


def test_a_paragraph_over_a_page_break_is_one_passage_with_regions_on_both():
    sheets = titled().add(f"1. {sentences(3, 'deed')}")
    sheets.y = BOTTOM - 20
    sheets.add(f"2. {sentences(5)}").put("Page 1 of 2", 270, 790, page=1)
    passage = holding(sheets.read(), "claim 4")
    assert (passage.text, passage.page, passage.last_page) == (f"2. {sentences(5)}", 1, 2)
    assert " ".join(passage.text[region.start : region.end] for region in passage.regions) == passage.text
    assert passage.regions[0].top == pytest.approx((BOTTOM - 20) / HEIGHT)
    assert passage.text[: passage.regions[0].end].endswith("paying.")
    assert {region.page for region in passage.regions} == {1, 2}


def test_a_proviso_and_a_short_list_stay_with_their_sentence():
    sheets = titled().add(f"1. {sentences(6)}").add(f"Provided that no claim is late. {sentences(4, 'bill')}")
    sheets.add(f"2. {sentences(4, 'form')} These papers are needed:").add("(a) the title deed;").add(
        "(b) a map."
    )
    reading = sheets.read()
    assert "claim 5" in holding(reading, "Provided that").text
    assert holding(reading, "a map").text.endswith("needed:\n(a) the title deed;\n(b) a map.")


def test_a_long_list_carries_both_sentences_that_lead_into_it():
    sheets = titled().add("3. The following are not eligible:").add("(a) Families in which a member is:")
    for numeral in ("i", "ii", "iii", "iv"):
        sheets.add(f"{numeral}) {sentences(5, numeral)}", left=100)
    context = holding(sheets.read(), "iv) The").context
    assert context == "3. The following are not eligible: › (a) Families in which a member is:"


def test_a_bracketed_figure_that_opens_a_line_mid_sentence_starts_no_paragraph():
    sheets = titled().add(
        "The branch shall at all times keep the whole register that is named in sub-section", after=0
    )
    assert holding(sheets.add("(2) of section 9.").read(), "sub-section (2) of section 9.")


def test_a_section_follows_the_last_section_and_not_a_paragraph_inside_it():
    sheets = titled().add("1. Scope", bold=True).add(f"1. {sentences(3)}")
    reading = sheets.add("2. Fees", bold=True).add(sentences(3, "fee")).read()
    assert holding(reading, "fee 0").context == "2. Fees"


def test_a_foreword_does_not_head_the_sections_far_after_it():
    sheets = titled().add(sentences(2)).add("Foreword", bold=True, size=14).add(sentences(3, "word"))
    sheets.turn().add("1. Scope", bold=True).add(sentences(3, "deed"))
    assert (
        holding(sheets.turn().add("2. Fees", bold=True).add(sentences(3, "fee")).read(), "fee 0").context
        == "2. Fees"
    )


def test_a_caption_does_not_head_the_paragraphs_after_its_table():
    sheets = titled().add(f"1. {sentences(3)}").add("Rates for Kharif", bold=True)
    sheets.table([("Crop", "Limit", "Rate"), ("Fig", "4,000", "7%"), ("Lime", "5,000", "8%")])
    reading = sheets.add(f"2. {sentences(3, 'deed')}").read()
    assert "Rates for Kharif" in holding(reading, "Lime").context
    assert holding(reading, "deed 0").context == ""


def test_a_product_with_no_table_does_not_head_the_next_products_rows():
    sheets = titled().add(sentences(2)).add("Zorbex Paste", bold=True).add(sentences(3, "tin"))
    sheets.table(
        [("Crop", "Pest", "Dose"), ("Quellin 20% EC",), ("Fig", "Mite", "40"), ("Lime", "Aphid", "50")]
    )
    assert "Zorbex" not in holding(sheets.read(), "Aphid").context


def test_only_a_pests_row_with_no_crop_carries_the_title():
    rows = [("Mite", "Flowering", "40"), ("Aphid", "Fruiting", "50")]
    without = titled().add(sentences(2)).table([("Pest", "Stage", "Dose"), *rows]).read()
    with_crop = titled().add(sentences(2)).table([("Pest", "Crop", "Dose"), *rows]).read()
    assert "Orchard Loan" in holding(without, "Aphid").context
    assert "Orchard Loan" not in holding(with_crop, "Aphid").context


def test_a_bold_line_with_nothing_under_it_is_quoted():
    reading = titled().add(sentences(3)).add("Last Date 30 June", bold=True).read()
    assert holding(reading, "Last Date 30 June")


def test_an_unsure_figure_is_carried_from_text_and_heading():
    reading = (
        titled()
        .add("1. Loans above ~50,000", bold=True)
        .add(f"The fee is ~250 rupees. {sentences(2)}")
        .read()
    )
    assert holding(reading, "fee").unchecked == ("250", "50,000")
    assert reading.pages[0].unchecked == ("50,000", "250")


def test_a_footnote_is_a_passage_and_its_mark_joins_no_figure():
    sheets = titled().add(
        f"The rate is ^6 7 per cent from the 1 ^st day for 40 m ^2 plots ^9 . {sentences(3)}"
    )
    reading = sheets.put("^6 It was 9 per cent before.", 70, 740, size=8).read()
    assert holding(reading, "The rate").text.startswith(
        "The rate is 7 per cent from the 1st day for 40 m2 plots [9]."
    )
    note = holding(reading, "9 per cent before")
    assert (note.part, note.text) == ("footnote", "It was 9 per cent before.")
    assert note.context.startswith("The rate is")


def test_a_mark_drawn_apart_from_its_footnote_is_still_a_mark():
    sheets = titled().add(f"Small holders ^1 pay less. {sentences(3)}").put("1", 70, 736, size=6)
    reading = sheets.put("Those with under two acres.", 74, 740, size=8).read()
    assert holding(reading, "two acres").part == "footnote"


def test_two_columns_are_read_one_after_the_other():
    sheets = titled()
    top = sheets.y
    sheets.add(sentences(5, "deed"), right=290)
    sheets.y = top
    reading = sheets.add(sentences(5, "bill"), left=320, right=540).read()
    expected = f"{sentences(5, 'deed')} {sentences(5, 'bill')}".split()
    assert " ".join(passage.text for passage in reading.passages[1:]).split() == expected


def test_the_lettering_of_a_picture_does_not_break_into_the_text_beside_it():
    sheets = titled()
    for index, label in enumerate(("Egg", "Young larva", "Pupa", "Adult moth", "Trap")):
        sheets.put(label, 400, sheets.y + 28.6 * index, size=8)
    assert holding(sheets.add(sentences(5), right=330).read(), sentences(5))


def test_a_chapter_is_named_by_the_line_under_its_number():
    sheets = titled().add(sentences(2)).add("Chapter II", bold=True).add("Lending", bold=True)
    reading = sheets.add("Part A – Security", bold=True).add(sentences(3, "deed")).read()
    assert holding(reading, "deed 0").context == "Chapter II Lending › Part A – Security"


def test_keys_and_values_are_read_across():
    sheets = titled().add(sentences(2))
    for index, key in enumerate(("Limit", "Margin", "Term", "Fee", "Rate")):
        sheets.put(key, 70, 300 + 15 * index).put(
            f"Fixed by the board at level {index} each year", 300, 300 + 15 * index
        )
    assert "\nTerm Fixed by the board at level 2 each year\n" in quotable(sheets.read())


def test_blank_pages_are_an_empty_file():
    with pytest.raises(EmptyFileError):
        Sheets().turn().read()


PIECES = [
    "1.",
    "2.1",
    "(a)",
    "(i)",
    "•",
    "Annex",
    "Note:",
    "seed",
    "Rs.",
    "40",
    "is due.",
    "as follows:",
    "^3",
]
PIECES += [
    "शासन निर्णय :-",
    "आहे.",
    "x" * 950,
    "Sub:",
    "Date: 01.02.2031",
    "Dear Sir,",
    "-",
    "Contents",
    sentences(8),
]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(st.tuples(st.lists(st.sampled_from(PIECES), min_size=1, max_size=5), st.booleans()), max_size=14)
)
def test_any_text_gives_passages_within_the_limits(paragraphs):
    sheets = Sheets()
    for pieces, bold in [*paragraphs, (["The last word is here."], False)]:
        sheets.add(" ".join(pieces), bold=bold)
    passages = sheets.read().passages
    assert [passage.part for passage in passages].count("heading") == 1
    for passage in passages:
        assert 0 < len(passage.text) <= MAX_TEXT
        assert len(passage.context) <= MAX_CONTEXT
        assert 0 <= passage.last_page - passage.page <= 1
        assert all(0 <= region.start < region.end <= len(passage.text) for region in passage.regions)


def test_the_last_item_of_a_list_does_not_head_what_follows():
    sheets = titled().add("Two days are allowed for each of the following:")
    for item in ("i. Despatch of bills", "ii. Presentation of bills", "iii. Crediting the proceeds"):
        sheets.add(item)
    reading = sheets.add(sentences(4)).read()
    assert "iii. Crediting" in holding(reading, "i. Despatch").text
    assert "Crediting" not in holding(reading, "claim 3").context


def test_an_ornamented_label_begins_the_decision():
    sheets = titled().add("संदर्भ :- शासन निर्णय क्र. अंजीर-२०२९/प्र.क्र.८, दि.१.२.२०२९")
    sheets.add("-: शासन आदेश :-", bold=True).add("२. प्रति हेक्टर रु. ७,००० देण्यास मान्यता देण्यात येत आहे.")
    assert "संदर्भ" not in holding(sheets.read(), "७,०००").context


def test_a_form_on_a_page_of_its_own_is_under_its_own_title():
    sheets = titled().add("INSTRUCTIONS").add(f"1. {sentences(3)}").add("2. These papers are needed:")
    sheets.add("(a) the title deed;").add("(b) a map.").add(
        "Signature and full address of the applicant", left=290
    )
    sheets.turn().add("THE HILL TOWN WATER SUPPLY AND SEWERAGE BOARD OF THE DISTRICT", left=120)
    sheets.add("FORM TO BE SENT WITH EACH APPLICATION", left=190)
    context = holding(sheets.add(sentences(3, "oath")).read(), "oath 0").context
    assert context.startswith("THE HILL TOWN")
    assert context.endswith("EACH APPLICATION")


def test_panels_that_were_drawn_one_after_another_are_read_so():
    sheets = titled().add(sentences(2))
    top = sheets.y
    for n in range(10):
        sheets.put(f"and fees of kind {n}", 70, top + 13 * n)
    for left, name in ((190, "Deed"), (360, "Card")):
        for n in range(10):
            sheets.put(f"{name} of owner {n}" if n % 3 else f"with seal {name}{n}", left, top + 14 * n)
    text = " ".join(" ".join(passage.text.split()) for passage in sheets.read().passages)
    assert "kind 3 and fees of kind 4" in text
    assert "Deed of owner 7 Deed of owner 8" in text
    assert "Card of owner 1 Card of owner 2" in text


def test_a_table_that_was_drawn_column_by_column_keeps_its_rows():
    sheets = titled().add(sentences(2))
    for left, text in ((70, "Locker of size {}"), (300, "Rs. {}50")):
        for n in range(1, 11):
            sheets.put(text.format(n), left, sheets.y + 14 * n)
    assert holding(sheets.read(), "Locker of size 4 | Rs. 450")


def test_a_table_of_words_that_was_drawn_column_by_column_is_no_pair_of_panels():
    sheets = titled().add(sentences(2))
    columns = (
        (70, "Locker of size {}", "and its keys"),
        (300, "Free for year {}", "and then is charged"),
    )
    for left, first, second in columns:
        for n in range(1, 7):
            sheets.put(first.format(n), left, sheets.y + 45 * n).put(second, left, sheets.y + 45 * n + 14)
    assert "Free for year 4" in holding(sheets.read(), "Locker of size 4").text


def test_each_leaf_of_a_folded_sheet_keeps_its_own_tables():
    sheets = Sheets()
    for left, name in ((20, "Lockers"), (220, "Drafts"), (420, "Cheques")):
        sheets.put(name, left, 100, bold=True, size=12)
        for n in range(6):
            sheets.put(f"and the rule for {name} number {n}", left, 300 + 12 * n, size=10)
        rows = (("Service", "Fee"), (f"New {name}", "50"), (f"Old {name}", "20"))
        for y, row in zip((130, 150, 170), rows, strict=True):
            for x, cell in zip((left, left + 100), row, strict=True):
                sheets.put(cell, x + 4, y + 4, bold=y == 130)
        sheets.rules[0] += [Box(left, y, left + 160, y) for y in (130, 150, 170, 190)]
        sheets.rules[0] += [Box(left + x, 130, left + x, 190) for x in (0, 100, 160)]
    reading = sheets.read()
    assert set(holding(reading, "Old Drafts").context.split()) == {"Drafts"}
    assert "Cheques" not in holding(reading, "Drafts number 3").text


def test_a_list_of_titles_stays_in_the_section_that_announces_it():
    sheets = titled().add("3. Aims", bold=True).add(sentences(3)).add("4. Parts", bold=True)
    sheets.add("The policy has these parts:").add("1. Water Planning").add("2. Water Rates")
    reading = sheets.add("4.1 Water Planning", bold=True).add(sentences(3, "plan")).read()
    assert holding(reading, "plan 0").context.startswith("4. Parts › ")


def test_initials_do_not_make_a_hindi_heading_outrank_the_next():
    sheets = titled().add(sentences(2)).add("RBI लोकपाल के पास शिकायत", bold=True).add(sentences(3))
    reading = sheets.add("योजना की विशेषताएँ", bold=True).add(sentences(3, "deed")).read()
    assert holding(reading, "deed 0").context == "योजना की विशेषताएँ"


def test_larger_type_over_one_short_sentence_is_a_heading():
    sheets = titled().add("Features", bold=True, size=14).add(sentences(3))
    reading = (
        sheets.add("Appeal", bold=True, size=14).add("The Director shall hear it within a month.").read()
    )
    assert holding(reading, "Director").context == "Appeal"
