import os
import shutil
from pathlib import Path

import pypdfium2
import pytest

from app.library.adding import Placing, add_files, take_file
from app.library.files import files_under, load, name_of
from app.library.listing import list_documents
from app.library.reading_tasks import finish_tasks
from app.library.rereading import reread_documents
from app.library.sheet import read_sheet
from index.catalogue.in_force import Scope
from index.catalogue.schema import originals
from ingest.errors import OverLimitError
from ingest.limits import MAX_BYTES
from tests.app.standing.circulars import links, withdraw
from tests.ingest.formats.files import zipped
from tests.library import SAMPLE


def write(path: Path, text: str) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")
    return path


def listed(services):
    return [(row.file, row.standing) for row in list_documents(services, Scope())]


@pytest.mark.slow
def test_a_mixed_batch(services, tmp_path):
    files = [
        write(tmp_path / "a/rules.txt", "Lockers are let by the year."),
        write(tmp_path / "a/same.txt", "Lockers are let by the year."),
        write(tmp_path / "b/rules.txt", "Gold loans are repaid in twelve months."),
        write(tmp_path / "empty.txt", ""),
        write(tmp_path / "broken.pdf", "%PDF-1.7 and no more"),
        tmp_path / "missing.pdf",
    ]
    summary = add_files(services, files, Placing())
    assert (len(summary.added), summary.known) == (2, [files[1]])
    assert {what for what, cause in summary.failed if cause} == set(map(str, files[3:]))

    withdraw(services, summary.added[0])
    assert add_files(services, files[:1], Placing("other", widen=True)).known == files[:1]
    assert listed(services) == [
        ("rules.txt", "withdrawn"),
        ("rules.txt", "in_force"),
        ("empty.txt", "failed"),
        ("broken.pdf", "failed"),
    ]


@pytest.mark.slow
def test_an_interrupted_add_answers_nothing_and_can_be_repeated(services, tmp_path, monkeypatch):
    file = write(
        tmp_path / "long.txt", "\n\n".join(f"{n}. Locker {n} is let by the year." for n in range(1, 5))
    )
    embed, calls = services.embedder.embed_passages, []

    def interrupted(texts):
        calls.append(texts)
        if len(calls) == 2:
            raise KeyboardInterrupt
        return embed(texts)

    monkeypatch.setattr("index.catalogue.publishing.PASSAGES_AT_ONCE", 1)
    monkeypatch.setattr(services.embedder, "embed_passages", interrupted)
    with pytest.raises(KeyboardInterrupt):
        add_files(services, [file], Placing())
    assert listed(services) == [("long.txt", "pending")]
    assert len(services.indexes.current().words) == 0
    (document,) = add_files(services, [file], Placing()).added
    assert len(services.indexes.current().words) == len(document.passages) > 1


@pytest.mark.slow
def test_a_file_that_was_only_half_stored_is_never_read(services, tmp_path, monkeypatch):
    file = write(tmp_path / "rules.txt", "Lockers are let by the year, except to minors.")
    monkeypatch.setattr("index.catalogue.documents._PART_BYTES", 27)
    document, _ = take_file(services, file.name, file.read_bytes(), Placing(), "asha")
    with services.catalogue.writing() as db:
        db.execute(originals.delete().filter_by(part=1))
    (cause,) = (task.cause for task in failed_to_reread(services, [document]))
    assert "Only part of its file" in cause
    add_files(services, [file], Placing())
    assert listed(services) == [("rules.txt", "in_force")]


@pytest.mark.slow
def test_a_killed_tesseract_fails_its_file_alone_and_only_this_time(services, tmp_path, monkeypatch):
    with pypdfium2.PdfDocument(SAMPLE / "locker-rules.pdf") as pdf:
        pdf[0].render(scale=200 / 72, grayscale=True, crop=(0, 600, 0, 0)).to_pil().save(
            tmp_path / "scan.png"
        )
    files = [tmp_path / "scan.png", write(tmp_path / "rules.txt", "Lockers are let by the year.")]
    # The real program, killed when it has given part of its answer.
    script = f'#!/bin/sh\n"{shutil.which("tesseract")}" "$@" | head -n 6\nkill -9 $$\n'
    write(tmp_path / "bin/tesseract", script).chmod(0o755)
    with monkeypatch.context() as shortage:
        shortage.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)
        ((_, cause),) = add_files(services, files, Placing()).failed
    assert "killed by signal 9" in cause
    assert listed(services) == [("scan.png", "failed"), ("rules.txt", "in_force")]
    add_files(services, files, Placing())
    assert listed(services) == [("scan.png", "in_force"), ("rules.txt", "in_force")]


@pytest.mark.slow
def test_the_sheet_corrects_and_links_by_a_number_not_yet_read(services, tmp_path):
    files = [
        Path(shutil.copy(SAMPLE / name, tmp_path)) for name in ("locker-rules.pdf", "crop-loans-2024.pdf")
    ]
    sheet = "file,title,replaces\nlocker-rules.pdf,Lockers,kcb/agr/2024/3\nabsent.pdf,Nothing,\n"
    summary = add_files(services, files, Placing(), read_sheet(write(tmp_path / "sheet.csv", sheet)))
    assert [what for what, _ in summary.failed] == ["Row 3 of the sheet"]
    assert failed_to_reread(services, summary.added) == []
    assert listed(services) == [("locker-rules.pdf", "in_force"), ("crop-loans-2024.pdf", "replaced")]
    assert list_documents(services, Scope())[0].title == "Lockers"


@pytest.mark.slow
def test_a_real_scan_is_a_copy_and_goes_with_its_twin(services, tmp_path):
    original = SAMPLE / "locker-rules.pdf"
    name = "scan.png"
    with pypdfium2.PdfDocument(original) as pdf:
        pdf[0].render(scale=200 / 72, grayscale=True).to_pil().rotate(0.6, fillcolor=255).save(
            tmp_path / name
        )
    (first,) = add_files(services, [original], Placing()).added
    withdraw(services, first)
    add_files(services, [tmp_path / name], Placing())
    assert links(services) == [(name, "copies", original.name, "found")]
    assert listed(services) == [(original.name, "withdrawn"), (name, "withdrawn")]


def test_folders_are_walked_once_without_their_litter(tmp_path):
    wanted = write(tmp_path / "in/deep/a.txt", "A")
    for litter in (".DS_Store", "~$a.docx", "Thumbs.db", "__MACOSX/a.txt", "sheet.csv"):
        write(tmp_path / "in" / litter, "litter")
    (tmp_path / "in/deep/loop").symlink_to(tmp_path / "in")
    assert list(files_under([tmp_path / "in", wanted], leave_out=[tmp_path / "in/sheet.csv"])) == [wanted]


def test_odd_names():
    assert name_of(Path("cafe\u0301.txt")) == "café.txt"
    assert name_of(Path(os.fsdecode(b"caf\xe9.txt"))) == "caf\ufffd.txt"


def test_too_large_a_file_is_not_loaded(tmp_path):
    with (tmp_path / "huge.pdf").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(OverLimitError, match="200 MB"):
        load(tmp_path / "huge.pdf")


def failed_to_reread(services, documents):
    ids = [document.id for document in documents]
    reread_documents(services, ids, "registrar")
    return finish_tasks(services, ids, "read again")


@pytest.mark.slow
def test_each_file_of_an_archive_is_a_document_or_a_failure_of_its_own(services, tmp_path):
    archive = tmp_path / "post.zip"
    archive.write_bytes(zipped({"in/rules.txt": b"Lockers are let by the year.", "in/setup.exe": b"MZ"}))
    summary = add_files(services, [archive], Placing())
    assert [document.file for document in summary.added] == ["rules.txt"]
    assert [what for what, _ in summary.failed] == [f"{archive}/in/setup.exe"]
