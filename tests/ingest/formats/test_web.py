import pytest

from ingest.read import read_file
from tests.ingest.formats.files import read, warnings_of


def test_only_what_a_reader_sees_is_read():
    page = """<!doctype html><style>.old{display:none} @media print{.note{display:none}}</style>
    <nav>Home</nav><ul><li><a href=/>About us</a></ul><script>track()</script><!-- draft -->
    <h2>Seed <em>subsidy</em></h2><p class=note>Rs.&nbsp;5<b>00</b> <del>400</del> a hectare<sup>2</sup>
    <p hidden>a<p class=old>b<p style="DISPLAY: none">c<p style="font-size:0.9em">Apply<br>in June."""
    assert read("a.html", page) == ["## Seed subsidy", "Rs. 500 a hectare 2", "Apply in June."]


def test_list_items_carry_their_numbers():
    page = "<ol start=3><li><p>Sow<ol type=i><li>early<li value=4>deep</ol><li>Weed</ol>"
    assert read("a.html", page) == ["3. Sow", "i. early", "iv. deep", "4. Weed"]


def test_spans_and_group_headings():
    page = """<table><tr><th>Crop<th>Pest<th>Dose<tr><td colspan=3>Velotrin 20% EC
    <tr><td rowspan=2>Okra<td>Jassid<td>250<sup>1</sup><tr><td>Mite<td>300<br>400</table>"""
    assert read("a.html", page) == [
        "[table 1, row 3; Velotrin 20% EC] Crop: Okra | Pest: Jassid | Dose: 250 [1]",
        "[table 1, row 4; Velotrin 20% EC] Crop: Okra | Pest: Mite | Dose: 300; 400",
    ]


def test_a_table_that_lays_out_the_page_is_read_through():
    page = (
        "<table><tr><td>Menu<td><h1>Rates</h1><table><tr><th>Term<th>Rate<tr><td>Short<td>7%</table></table>"
    )
    assert read("a.html", page) == ["Menu", "# Rates", "[table 1, row 2; ] Term: Short | Rate: 7%"]


def test_markdown_with_products_as_headings():
    table = "|Crop|Dose|\n|-|-|\n|Okra|{}|\n\n"
    text = (
        "---\nlayout: page\n---\n## Velotrin 20% EC\n"
        + table.format(250)
        + "## Zorbamid\n"
        + table.format(90)
    )
    assert read("a.md", text + "1. Mix **well**.\n1. Spray.") == [
        "## Velotrin 20% EC",
        "[table 1, row 2; Velotrin 20% EC] Crop: Okra | Dose: 250",
        "## Zorbamid",
        "[table 2, row 2; Zorbamid] Crop: Okra | Dose: 90",
        "1. Mix well.",
        "2. Spray.",
    ]


FOLDS = [
    "<style>.c{display:none}</style><button>Kharif</button><div class=c>Sow in June.</div>",
    '<p><a data-toggle=collapse href="#k">Kharif</a></p><div id=k style="display:none">Sow in June.</div>',
    "<nav><b onclick=\"show('k')\">Kharif</b></nav><p></p><div id=k hidden>Sow in June.</div>",
    "<ul><li role=tab aria-controls=k>Kharif</ul><div id=k role=tabpanel aria-hidden=true>Sow in June.</div>",
    "<details><summary>Kharif</summary>Sow in June.</details>",
]


@pytest.mark.parametrize("page", FOLDS, ids=range(len(FOLDS)))
def test_what_opens_on_a_click_is_read_under_its_label(page):
    menu, foot = (
        "<ul style=display:none><li><a href=/>Home</a></ul>",
        "<div><footer>Made by us</footer></div>",
    )
    assert read("a.html", menu + page + foot) == ["## Kharif", "Sow in June."]


def test_a_page_that_is_mostly_hidden_is_read_and_a_hidden_scrap_is_reported():
    text = "Sow the seed in June, after the first good rain. "
    assert text.strip() in read("a.html", f"<h1>Gram</h1><div class=x hidden>{text * 40}</div>")[1]
    assert warnings_of("a.html", f"<h1>Gram</h1><p>Weed twice.<p hidden>{text}")["hidden"] == (text.strip(),)


@pytest.mark.parametrize(
    "old",
    [
        '<span style="text-decoration: underline line-through">400</span>',
        "<style>p > .was { text-decoration-line: line-through }</style><b class=was>400</b>",
        "<span class=text-decoration-line-through>400</span>",
    ],
)
def test_text_struck_by_a_style_is_left_out(old):
    assert read("a.html", f"<p>Use {old} 300 ml.") == ["Use 300 ml."]


def test_a_struck_product_does_not_leave_its_rows_under_the_one_before():
    page = """<table><tr><th>Crop<th>Pest<th>Dose<tr><td colspan=3>Velotrin 20% EC
    <tr><td>Okra<td>Mite<td>250
    <tr style="text-decoration:line-through"><td colspan=3>Zorbamid 5% SC
    <tr><td>Rice<td>Hispa<td>90</table>"""
    assert read("a.html", page)[1] == "[table 1, row 5; […]] Crop: Rice | Pest: Hispa | Dose: 90"


def test_fonts_boxes_and_fractions():
    page = "<p><font face='Kruti Dev 010'>o\"kZ</font> <input type=checkbox> 7<sup>1</sup>&frasl;<sub>2</sub>"
    assert read("a.html", page) == ["वर्ष ☐ 7 1/2"]


def test_a_trail_of_links_is_not_the_title():
    page = "<h5><a href=/>Home</a>&gt;Crops&gt;Pea</h5><h1>PEA</h1><p>Pisum sativum<p>Sow in October."
    assert read_file("a.html", page.encode()).facts.title == "PEA"


def test_a_picture_that_was_not_saved_with_the_page_is_reported():
    assert warnings_of("a.html", "<h1>Gram</h1><img src=doses.png width=600>")["picture"] == ("doses.png",)


def boxes(*rows) -> str:
    return "".join(f"<div>{''.join(f'<div>{cell}</div>' for cell in row)}</div>" for row in rows)


RATES = (("15 to 45 days", "4.00%"), ("46 to 90 days", "5.00%"), ("Above 90 days", "6.50%"))


@pytest.mark.parametrize(
    "layout", ["<div>{}{}</div>", "<p>Rates</p>{}<div><!-- rows -->{}<div>From May.</div></div>"]
)
def test_a_table_that_is_built_of_boxes_is_a_table(layout):
    page = layout.format(boxes(("Period", "Interest rate")), boxes(*RATES))
    assert [line.partition("] ")[2] for line in read("a.html", page) if "|" in line] == [
        f"Period: {period} | Interest rate: {rate}" for period, rate in RATES
    ]


def test_boxes_of_prose_are_no_table():
    rows = [(f"Step {n}", "Fill in the form, and hand it in at the branch.") for n in range(3)]
    assert read("a.html", f"<div>{boxes(*rows)}</div>") == [cell for row in rows for cell in row]


def test_each_figure_on_a_card_keeps_its_label_and_its_heading():
    card = "<div><div class=card-header>{}</div><div><div><span>{}</span><br><p>General</p></div></div></div>"
    counter = "<div><span>942</span><h3>Villages</h3><p>In nine blocks.</p></div>"
    assert read("a.html", card.format("30 days", "4.5%") + card.format("90 days", "5%") + counter) == [
        "## 30 days",
        "4.5% General",
        "## 90 days",
        "5% General",
        "### Villages",
        "942",
        "In nine blocks.",
    ]


def test_a_title_across_a_table_does_not_make_headings_of_its_first_row():
    page = "<table><tr><th colspan=2>Profile<tr><td>Division<td>Jhansi"
    page += "<tr><td>Tehsils<td>5<tr><td>Blocks<td>9</table>"
    assert [line.partition("] ")[2] for line in read("a.html", page)] == [
        "Division | Jhansi",
        "Tehsils | 5",
        "Blocks | 9",
    ]


def test_a_rule_inside_cells_parts_their_row():
    page = (
        "<table><tr><th>Charge<th>Region<th>Rate<tr><td>Notice<td>South<hr>North<td>Rs. 30<hr>Rs. 120</table>"
    )
    assert [line.partition("] ")[2] for line in read("a.html", page)] == [
        "Charge: Notice | Region: South | Rate: Rs. 30",
        "Charge: Notice | Region: North | Rate: Rs. 120",
    ]


def test_a_logo_and_lone_links_are_neither_title_nor_text():
    page = """<a class=logo href=/><h1>Anybank</h1></a>
    <div><a href=#menu>Show menu</a> <a href=/emi>EMI Calculator</a></div>
    <h2><a href=/lockers>Locker Rents</a></h2>
    <p>Apply on <a href=/form>this form</a>.<p><a href=/more>Read More</a>"""
    assert read("a.html", page) == ["## Locker Rents", "Apply on this form."]
