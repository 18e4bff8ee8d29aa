from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from index.reading import MAX_CONTEXT, MAX_TEXT, Cell
from ingest.blocks import Row, RowCell
from ingest.formats.text import words_of
from ingest.tables.passages import row_passages
from tests.ingest.tables.drawing import HEADINGS, Sheet, rows_of


def test_a_row_is_its_cells_under_their_headings():
    sheet = (
        Sheet()
        .text("*Sprays")
        .row(*HEADINGS)
        .group_heading("*Velotrin ?20% EC")
        .row("Okra", "Leaf\nhopper", "?250", "")
    )
    (passage,) = row_passages(rows_of(sheet)[0], "2. Vegetables", {1: sheet.page()})
    assert passage.text == "Crop: Okra | Pest: Leaf hopper | Dose (ml): 250"
    assert passage.context == "Velotrin 20% EC\nSprays\n2. Vegetables"
    assert (passage.kind, passage.group_heading, passage.unchecked) == (
        "row",
        "Velotrin 20% EC",
        ("20%", "250"),
    )
    assert passage.cells[2] == Cell("Dose (ml)", "250")
    assert [passage.text[r.start : r.end] for r in passage.regions] == ["Okra", "Leaf", "hopper", "250"]
    assert 300 / 595 < passage.regions[3].left < passage.regions[3].right < 400 / 595


def test_another_products_name_is_kept_out_of_the_context():
    row = Row((RowCell("Crop", words_of("Okra")),), group_heading=words_of("Velotrin 20% EC"))
    assert row_passages(row, "Zorbamid 5% SC", {})[0].context == "Velotrin 20% EC"


def test_an_unsure_row_is_prose_with_no_cells_to_look_up():
    (passage,) = row_passages(Row((RowCell("Crop", words_of("Okra Rice")),), sure=False), "", {})
    assert (passage.kind, passage.cells) == ("prose", ())


def test_a_long_row_is_split_between_sentences_and_repeats_its_subject():
    advice = " ".join(f"Spray mixture number {n} when the leaves begin to curl." for n in range(40))
    row = Row((RowCell("Pest", words_of("Mite")), RowCell("Advice", words_of(advice))), place="row 4")
    passages = row_passages(row, "", {})
    assert len(passages) == 3
    assert all(p.text.startswith("Pest: Mite | Advice: Spray") and p.text.endswith("curl.") for p in passages)
    assert {p.place for p in passages} == {"row 4"}


TEXT = st.lists(st.sampled_from(["Spray", "it.", "or", "25,", "ml", "x" * 40, "y" * 700]), max_size=60).map(
    " ".join
)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.tuples(TEXT, TEXT), min_size=1, max_size=8), TEXT)
def test_passages_keep_within_their_limits_and_lose_no_word(cells, context):
    row = Row(tuple(RowCell(f"{n} {heading}", words_of(text)) for n, (heading, text) in enumerate(cells)))
    passages = row_passages(replace(row, group_heading=words_of(context)), context, {})
    assert all(len(p.text) <= MAX_TEXT and len(p.context) <= MAX_CONTEXT for p in passages)
    for n, (_, text) in enumerate(cells):
        parts = [cell.text for p in passages for cell in p.cells if cell.heading.split()[0] == str(n)]
        assert text.replace(" ", "") in "".join(parts).replace(" ", "")
