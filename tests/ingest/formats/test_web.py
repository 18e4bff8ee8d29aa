from tests.ingest.formats.files import read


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
