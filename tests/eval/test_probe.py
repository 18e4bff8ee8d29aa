import numpy as np
import pytest
from PIL import Image

from eval.probe import exact_nearest, plot, sweep, table
from index.catalogue.audit import Act
from index.catalogue.withdrawals import add_withdrawal
from index.errors import InvalidRequestError
from tests.index.search.libraries import draw_vectors
from tests.library import add_document

CROPS = "cotton rice wheat onion mango grape chilli banana millet soybean".split()  # noqa: SIM905
JOBS = "sow water weed spray prune harvest dry store sell insure grade pack weigh test graft mulch".split()  # noqa: SIM905
QUESTIONS = ["When do I sow onion?", "कापूस कधी विकावा?", "mango insurance"]


def notes(result) -> dict:
    return {trial.probes: trial.note for trial in result.trials if trial.note}


def test_a_small_library_is_swept_flat_or_clustered_and_the_setting_in_use_is_marked(
    services, make_services, tmp_path
):
    for crop in CROPS:
        add_document(services, crop, *(f"How to {job} {crop}." for job in JOBS))
    result = sweep(services, [])
    *clustered, flat = result.trials
    assert (result.passages, result.clusters) == (160, 4)
    assert {1, 2, 4} <= {trial.probes for trial in clustered}
    assert clustered[0].recall < clustered[-1].recall >= flat.recall >= 0.95
    assert list(notes(result).values()) == ["would be used with IVF", "in use"]
    assert services.indexes.current().vectors.clusters == 0

    forced = sweep(make_services(vector_index="ivf", probes=3), QUESTIONS)
    assert notes(forced) == {3: "in use"}
    assert notes(sweep(make_services(vector_index="ivf", probes=99), QUESTIONS)) == {4: "in use"}
    title, _, *rows = table(forced).splitlines()
    assert title == "160 passages in force, 4 clusters; asked with 3 questions"
    assert [row.split()[0] for row in rows] == ["1", "2", "3", "4", "flat"]
    plot(forced, tmp_path / "probe.png")
    with Image.open(tmp_path / "probe.png") as picture:
        assert (
            (np.array(picture.convert("RGB")) == (178, 34, 34)).all(axis=2).any()
        )  # The mark, in firebrick.


def test_a_library_of_one_passage(services, tmp_path):
    add_document(services, "lockers", "A small locker costs Rs 900.")
    result = sweep(services, QUESTIONS)
    assert [(trial.probes, trial.recall) for trial in result.trials] == [(1, 1), (None, 1)]
    plot(result, tmp_path / "probe.svg")
    assert "<svg" in (tmp_path / "probe.svg").read_text()
    with pytest.raises(InvalidRequestError, match=r"probe\.txt"):
        plot(result, tmp_path / "probe.txt")


def test_a_library_with_nothing_in_force_says_so(services):
    with pytest.raises(InvalidRequestError, match="no passage in force"):
        sweep(services, [])
    document = add_document(services, "lockers", "A small locker costs Rs 900.")
    with services.catalogue.writing() as db:
        add_withdrawal(
            db, "document", "Issued in error", Act("tester", services.now()), document_id=document.id
        )
    with pytest.raises(InvalidRequestError, match="no passage in force"):
        sweep(services, QUESTIONS)


def test_exact_search_by_batches_is_exact_search():
    asked, vectors, allowed = draw_vectors(5, seed=0), draw_vectors(90, seed=1), np.arange(90) % 3 > 0
    batches = [(ids, vectors[ids]) for ids in np.split(np.arange(90), [1, 5, 50])]
    expected = np.argsort(np.where(allowed, -asked @ vectors.T, np.inf))[:, :10]
    assert exact_nearest(asked, batches, allowed) == expected.tolist()
