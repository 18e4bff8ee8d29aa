import pytest

from eval.ocr_errors import compare, ocr_errors
from index.errors import InvalidRequestError
from tests.ingest.ocr.drawing import paper


def test_rates_are_edit_distances_over_the_transcription():
    errors = compare("note", "wait  14\ndays now", "wait 44 days")
    assert (errors.character_rate, errors.word_rate) == (5 / 16, 2 / 4)


@pytest.mark.slow
def test_a_folder_is_summed(tmp_path):
    for name, truth in [("right", "Wait for the rain"), ("wrong", "Wait for the train")]:
        paper(["Wait for the rain"]).save(tmp_path / f"{name}.png")
        (tmp_path / f"{name}.gt.txt").write_text(truth)
    rates = [(errors.name, errors.word_rate) for errors in ocr_errors(tmp_path)]
    assert rates == [("right", 0), ("wrong", 1 / 4), ("all", 1 / 8)]


def test_a_folder_with_no_pairs_is_refused(tmp_path):
    with pytest.raises(InvalidRequestError, match="holds no"):
        ocr_errors(tmp_path)
