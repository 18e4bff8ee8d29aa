"""The indexes follow a real catalogue, whatever happens to their files."""

import os
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from app.cli.main import main
from index.catalogue.audit import Act
from index.catalogue.documents import save_corrections
from index.catalogue.in_force import Scope, load_in_force
from index.catalogue.passages import published_vectors
from index.catalogue.stores.store import CatalogueError
from index.catalogue.withdrawals import load_withdrawals, set_state
from index.search import stamps, vector_cache, vectors, word_cache
from index.search.indexes import EmbedderChangedError
from index.search.nearest import nearest
from tests.index.models.checkpoints import WIDTH, save_embedder
from tests.index.search.libraries import NOW, Library, draw_vectors
from tests.library import add_document

ROOT = Path(__file__).parents[3]


@pytest.fixture
def library(tmp_path):
    made = Library(tmp_path / "library")
    with closing(made.catalogue):
        yield made


def assert_whole(library: Library, searchers, **documents) -> None:
    for word, document in documents.items():
        assert library.holding(searchers, word) == list(document.passages)
    assert len(searchers.words) == len(searchers.vectors) == sum(len(d.passages) for d in documents.values())
    assert library.recall(searchers) >= 0.95


@pytest.mark.parametrize("kind", ["flat", "ivf"])
def test_an_open_index_follows_adds_from_nothing_to_thousands(library, kind):
    indexes, added = library.open(kind), {}
    assert (len(indexes.current().words), indexes.current().vectors) == (0, None)
    for word, size in {"loan": 1, "rent": 1, "seed": 48, "pond": 30, "crop": 1500, "bank": 900}.items():
        added[word] = library.add(word, size)
        assert_whole(library, indexes.current(), **added)
    assert_whole(library, library.open(kind).current(), **added)


@pytest.mark.parametrize("kind", ["flat", "ivf"])
def test_a_withdrawal_needs_no_work_on_the_indexes_and_outlasts_a_rebuild(library, kind):
    loan, rent, indexes = library.add("loan", 900), library.add("rent", 12), library.open(kind)
    searchers = indexes.current()
    library.withdraw(loan)
    assert indexes.current() is searchers
    for current in (searchers, indexes.current(rebuild=True)):
        assert library.holding(current, "loan") == []
        assert library.recall(current) >= 0.9
    with library.catalogue.writing() as db:
        set_state(db, load_withdrawals(db)[0], "lifted", "", Act("tester", NOW))
    assert_whole(library, indexes.current(), loan=loan, rent=rent)


def test_a_new_reading_takes_the_place_of_the_old_and_leaves_no_pile(library):
    document, indexes = library.add("loan", 30), library.open()
    for _ in range(8):
        indexes.current()
        document = library.read_again(document, "rent", 20)
    searchers = indexes.current()
    assert library.holding(searchers, "loan") == []
    assert library.holding(searchers, "rent") == list(document.passages)
    assert library.recall(searchers) >= 0.95
    assert len(searchers.vectors) <= 80


def test_a_growing_library_changes_to_ivf_and_is_trained_again_as_it_doubles(library, monkeypatch):
    monkeypatch.setattr(vectors, "MAX_FLAT_VECTORS", 500)
    indexes, clusters = library.open(), []
    for word, size in {"loan": 500, "rent": 1, "seed": 400, "pond": 200}.items():
        library.add(word, size)
        clusters.append(indexes.current().vectors.clusters)
        assert library.recall(indexes.current()) >= 0.95
    assert clusters == [0, 12, 12, 28]


def test_a_clustered_index_gives_the_order_and_cosines_of_the_stored_vectors(library):
    library.add("loan", 400)
    index, allowed = library.open("ivf").current().vectors, library.allowed()
    with library.catalogue.reading() as db:
        ((ids, stored),) = published_vectors(db)
    for query in draw_vectors(10, seed=0):
        best = np.argsort(-stored @ query)[:10]
        found = nearest(library.catalogue, index, query, 10, allowed, index.clusters)
        assert [passage_id for passage_id, _ in found] == ids[best].tolist()
        assert [cosine for _, cosine in found] == pytest.approx(stored[best] @ query, abs=1e-6)


def test_the_settings_force_ivf_on_a_library_that_was_indexed_flat(sample_copy, make_services):
    assert sample_copy.indexes.current().vectors.clusters == 0
    forced = make_services(vector_index="ivf", probes=3)
    assert forced.indexes.current().vectors.clusters > 0
    assert forced.indexes.settings.probes == 3


def test_what_one_process_has_built_the_next_only_opens(library):
    loan, server = library.add("loan", 50), library.open("ivf")
    server.current()
    rent = library.add("rent", 200)
    library.open("ivf").current()

    def written():
        return {file: file.stat().st_mtime_ns for file in library.home.rglob("*.*") if file.suffix != ".lock"}

    before = written()
    for indexes in (server, library.open("ivf")):
        assert_whole(library, indexes.current(), loan=loan, rent=rent)
    assert written() == before


def flip_a_bit(file):
    content = bytearray(file.read_bytes())
    content[len(content) // 2] ^= 1
    file.write_bytes(content)


@pytest.mark.parametrize(
    "harm",
    [flip_a_bit, lambda file: file.write_bytes(b""), lambda file: file.unlink()],
    ids=["a bit flipped", "emptied", "deleted"],
)
@pytest.mark.parametrize(
    "name",
    [
        *("vectors.faiss", "training.faiss", "vectors/stamp.json"),
        *("*.idx", "*.term", "*.fast", "meta.json", ".managed.json", "words/stamp.json"),
    ],
)
def test_a_harmed_file_is_built_again_from_the_catalogue_alone(library, name, harm):
    loan = library.add("loan", 20)
    library.open().current()
    harm(next(library.home.rglob(name)))
    rent = library.add("rent", 5)
    assert_whole(library, library.open().current(), loan=loan, rent=rent)


@pytest.mark.parametrize("name", ["vectors.faiss", "*.idx"])
@pytest.mark.parametrize("large", [False, True])
def test_damage_that_leaves_a_files_size_and_time_alone_is_found_too(library, monkeypatch, name, large):
    loan = library.add("loan", 20)
    library.open().current()
    file = next(library.home.rglob(name))
    before, content = file.stat(), file.read_bytes()
    flip_a_bit(file)
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    harmed = file.read_bytes()
    if large:
        monkeypatch.setattr(stamps, "MAX_BYTES_CHECKED_ON_OPEN", 0)
    indexes = library.open()
    indexes.current()
    for thread in threading.enumerate():
        if thread.name == "index check":
            thread.join()
    assert (file.exists() and file.read_bytes() == harmed) == large
    assert_whole(library, indexes.current(), loan=loan)
    assert not file.exists() or file.read_bytes() == content


def test_adding_reads_and_writes_only_what_is_new(library, monkeypatch):
    monkeypatch.setattr(vector_cache, "MIN_VECTORS_TO_SAVE", 10)
    added, indexes = {"loan": library.add("loan", 200)}, library.open("ivf")
    indexes.current()
    old = {
        file: file.stat().st_mtime_ns for name in ("*.faiss", "*.idx") for file in library.home.rglob(name)
    }
    read, checksum = [], stamps._checksum
    monkeypatch.setattr(stamps, "_checksum", lambda file: read.append(file) or checksum(file))
    for word, size in {"rent": 10, "seed": 10, "pond": 30, "crop": 12, "bank": 4}.items():
        added[word] = library.add(word, size)
        assert_whole(library, indexes.current(), **added)
    assert read
    assert old.keys().isdisjoint(read)
    assert old == {file: file.stat().st_mtime_ns for file in old}
    reopened = library.open("ivf").current()
    assert (reopened.vectors.saved, reopened.vectors.unsaved) == ([200, 50, 12], 4)
    assert_whole(library, reopened, **added)


@pytest.mark.parametrize("kind", ["flat", "ivf"])
def test_a_correction_reaches_the_words_and_adds_no_vector(library, kind):
    loan, rent, indexes = library.add("loan", 200), library.add("rent", 20), library.open(kind)
    indexes.current()
    with library.catalogue.writing() as db:
        save_corrections(db, rent.id, {"title": "Lockers"})
    for searchers in (indexes.current(), library.open(kind).current()):
        assert_whole(library, searchers, loan=loan, locker=rent)


def test_the_folder_may_be_deleted_under_an_open_index(library):
    loan, indexes = library.add("loan", 20), library.open()
    indexes.current()
    shutil.rmtree(library.home)
    assert_whole(library, indexes.current(), loan=loan)
    rent = library.add("rent", 5)
    assert_whole(library, indexes.current(), loan=loan, rent=rent)


def test_an_index_from_an_old_backup_catches_up(library, tmp_path):
    loan = library.add("loan", 20)
    library.open().current()
    shutil.copytree(library.home, tmp_path / "backup")
    rent = library.add("rent", 5)
    library.open().current(rebuild=True)
    shutil.rmtree(library.home)
    shutil.copytree(tmp_path / "backup", library.home)
    assert_whole(library, library.open().current(), loan=loan, rent=rent)


def test_another_librarys_index_is_not_trusted_though_its_counts_agree(library, tmp_path):
    other = Library(tmp_path / "other", vectors={0: None})
    with closing(other.catalogue):
        other.add("rent", 20)
        other.open().current()
    loan = library.add("loan", 20)
    shutil.copytree(other.home, library.home)
    searchers = library.open().current()
    assert_whole(library, searchers, loan=loan)
    assert library.holding(searchers, "rent") == []


def test_an_index_made_under_other_word_rules_is_built_again(library, monkeypatch):
    loan = library.add("loan", 20)
    with monkeypatch.context() as older:
        older.setattr(word_cache, "_RULES_CHECKSUM", 0)
        older.setattr(word_cache, "terms", lambda text: text.upper().split())
        assert library.holding(library.open().current(), "loan") == []
    assert_whole(library, library.open().current(), loan=loan)


def test_an_update_that_fails_halfway_leaves_no_passage_in_twice(library, monkeypatch):
    loan, indexes = library.add("loan", 20), library.open()
    indexes.current()
    rent, read = library.add("rent", 5), vector_cache.published_vectors

    def failing(*arguments):
        yield from read(*arguments)
        raise CatalogueError("The disk went away.")

    with monkeypatch.context() as outage:
        outage.setattr(vector_cache, "published_vectors", failing)
        with pytest.raises(CatalogueError):
            indexes.current()
    assert_whole(library, indexes.current(), loan=loan, rent=rent)


@pytest.mark.slow
def test_two_processes_add_to_one_folder_while_a_third_searches(library, caplog):
    code = """
import pathlib, sys
from tests.index.search.libraries import Library
library = Library(pathlib.Path(sys.argv[1]))
indexes = library.open()
for turn in range(6):
    document = library.add(f"{sys.argv[2]} {turn}", 10)
    assert library.holding(indexes.current(rebuild=turn == 3), sys.argv[2])[-10:] == list(document.passages)
"""
    seed, indexes = library.add("seed", 10), library.open()
    with ThreadPoolExecutor(2) as pool:
        commands = ([sys.executable, "-c", code, library.folder, word] for word in ("loan", "rent"))
        adders = [pool.submit(subprocess.check_call, command, cwd=ROOT) for command in commands]
        while wait(adders, timeout=0.1).not_done:
            assert library.holding(indexes.current(), "seed") == list(seed.passages)
    assert [adder.result() for adder in adders] == [0, 0]
    for searchers in (indexes.current(), library.open().current()):
        assert [len(library.holding(searchers, word)) for word in ("loan", "rent")] == [60, 60]
        assert len(searchers.words) == len(searchers.vectors) == 130
    assert "damaged" not in caplog.text


def test_an_open_index_refuses_passages_from_another_embedder(library):
    document, indexes = library.add("loan", 20), library.open()
    indexes.current()
    library.embedder = "narrower"
    library.read_again(document, "loan", 20, width=64)
    with pytest.raises(EmbedderChangedError):
        indexes.current()
    # The file on disk still holds the first embedder's vectors.
    assert len(library.open().current().vectors) == 20


@pytest.mark.slow
def test_reindex_mends_a_library_whose_embedder_has_changed(services, make_services, tmp_path):
    document = add_document(services, "lockers.txt", "A small locker costs Rs 900.", "Keys are not replaced.")
    services.indexes.current()
    changed = {"embedder": str(save_embedder(tmp_path / "model")), "models": tmp_path / "cache"}
    with pytest.raises(EmbedderChangedError, match="sandarbh reindex"):
        make_services(**changed).indexes.current()
    given = {f"SANDARBH_{k.upper()}": str(v) for k, v in {**changed, "data": services.settings.data}.items()}
    result = CliRunner().invoke(main, ["reindex"], env=given)
    assert result.exit_code == 0, result.output
    mended = make_services(**changed)
    with mended.catalogue.reading() as db:
        allowed = load_in_force(db, Scope(), NOW.date()).answering
    asked = mended.embedder.embed_question("locker")
    found = mended.indexes.current().vectors.search(asked, 10, allowed)
    assert (len(asked), len(found)) == (WIDTH, len(document.passages))
