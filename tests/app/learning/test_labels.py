from datetime import date
from pathlib import Path

import pytest

from app.learning.calibrating.labels import GoldPage, Label, LabelError, read_labels
from app.learning.calibrating.scoring import Share, holds

WANTED = [
    Label(
        question="भाडे किती?",
        gold=(GoldPage(file="a.pdf", page=1), GoldPage(file="a.pdf", page=3)),
        must=(("850", "८५०"), ("rent",)),
        as_of=date(2024, 3, 1),
    ),
    Label(question="Is it raining?", gold=()),
]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "labels.jsonl",
            '\ufeff{"question": "भाडे किती?", "gold": [{"file": "a.pdf", "page": 1}, '
            '{"file": "a.pdf", "page": 3}], '
            '"must": [["850", "८५०"], ["rent"]], "as_of": "2024-03-01"}\r\n\r\n'
            '{"question": "Is it raining?", "gold": [], "origin": "model"}',
        ),
        (
            "labels.csv",
            "Our labels\n\nQuestion,File,Page,Must,As of\nभाडे किती?,a.pdf,1; 3,850|८५०; rent,1 March 2024\n"
            "Is it raining?,,,,\n,,,,\n",
        ),
    ],
)
def test_either_format_gives_the_same_labels(tmp_path: Path, name: str, content: str) -> None:
    (tmp_path / name).write_text(content, "utf-8")
    assert read_labels(tmp_path / name) == WANTED


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.jsonl", '{"question": "x", "gold": []}\n{"question"', "line 2: this is not JSON"),
        ("a.jsonl", '{"question": "x"}', "line 1: gold"),
        ("a.jsonl", "\n", "no questions"),
        ("a.csv", "question,answer\nx,y\n", "needs the columns"),
        ("a.csv", "question,file,page\nx,a.pdf,\n", "line 2: give one file with its pages"),
        ("a.csv", "question,file,page\nx,a.pdf,two\n", "line 2: gold.0.page"),
    ],
)
def test_a_faulty_label_is_named(tmp_path: Path, name: str, content: str, cause: str) -> None:
    (tmp_path / name).write_text(content, "utf-8")
    with pytest.raises(LabelError, match=cause):
        read_labels(tmp_path / name)


def test_a_group_is_set_aside_together() -> None:
    sides = [{Label(question=q, gold=(), group=f"g{n}").set_aside for q in "abc"} for n in range(300)]
    assert all(len(side) == 1 for side in sides)
    assert 80 <= sides.count({True}) <= 120


def test_a_figure_must_be_whole() -> None:
    assert all(holds(text, "50") for text in ("₹50.", "५० ml", "50.00 g"))
    assert not any(holds(text, "50") for text in ("150", "18.50", "50,000", "50.5"))


def test_wilsons_interval_matches_the_published_value() -> None:
    assert Share(81, 263).interval() == pytest.approx((0.2553, 0.3662), abs=1e-4)
