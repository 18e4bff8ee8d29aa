import pytest
from hypothesis import given
from hypothesis import strategies as st

from index.search.fusion import K, fuse

IDS = st.lists(st.integers(0, 30), unique=True)


def ranked(*ids: int):
    return [(passage_id, 1 / rank) for rank, passage_id in enumerate(ids, 1)]


def test_a_passage_scores_each_lists_weight_over_its_rank():
    fused = fuse([(1, ranked(7, 8)), (0.5, ranked(8, 9))])
    assert [passage_id for passage_id, _ in fused] == [8, 7, 9]
    assert dict(fused) == pytest.approx({7: 1 / (K + 1), 8: 1 / (K + 2) + 0.5 / (K + 1), 9: 0.5 / (K + 2)})


def test_a_clear_winner_beats_a_passage_that_is_middling_in_both_lists():
    assert fuse([(1, ranked(1, *range(100, 114), 2)), (0.5, ranked(*range(200, 215), 2))])[0][0] == 1


@given(IDS)
def test_one_list_keeps_its_order(ids):
    assert [passage_id for passage_id, _ in fuse([(0.3, ranked(*ids)), (1, [])])] == ids


@given(IDS, IDS)
def test_each_passage_comes_once_whichever_list_is_first(left, right):
    lists = [(1, ranked(*left)), (1, ranked(*right))]
    assert sorted(passage_id for passage_id, _ in fuse(lists)) == sorted({*left, *right})
    assert fuse(lists) == fuse(lists[::-1])
