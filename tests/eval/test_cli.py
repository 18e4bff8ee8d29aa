import json
from pathlib import Path

import pytest
from click.testing import CliRunner, Result

from app.answer.service import AnswerService
from app.services import Services
from eval import cli
from eval.answers import AnswersRun
from eval.comparison import Difference
from index.catalogue.office_files import load_office_files
from index.search.calibration import FILE_NAME, Calibration, shipped_calibration
from tests.library import add_document, ask, customise


@pytest.fixture
def evaluate(services: Services, tmp_path: Path, monkeypatch: pytest.MonkeyPatch):
    monkeypatch.setattr(cli, "open_services", lambda: services)
    monkeypatch.chdir(tmp_path)

    def invoke(*arguments: str, labels: list[dict]) -> Result:
        Path("labels.jsonl").write_text("".join(json.dumps(label) + "\n" for label in labels))
        return CliRunner().invoke(
            cli.main, [arguments[0], "labels.jsonl", *arguments[1:]], catch_exceptions=False
        )

    return invoke


def label(question: str, file: str | None = None, *must: str) -> dict:
    return {
        "question": question,
        "gold": [{"file": file, "page": 1}] if file else [],
        "must": must,
        "kind": "fact",
    }


def test_answers_scores_reports_and_compares(evaluate, services: Services) -> None:
    add_document(services, "rent.pdf", "The annual rent of a small <b>locker</b> is ₹ 850.", title="Lockers")
    labels = [
        label("annual rent of a small locker", "rent.pdf", "850"),
        label("what is the annual rent of a small locker?", "rent.pdf", "900"),
        label("train timings"),
    ]
    first = evaluate("answers", "--save", "run.json", labels=labels)
    (row,) = [line.split() for line in first.stdout.splitlines() if line.startswith("all ")]
    assert [cell for cell in row if "/" in cell] == ["2/2", "2/2", "1/2", "1/2", "1/1", "1/2", "1/1"]
    assert all(stage in first.stdout for stage in ("bm25", "vectors", "fusion", "reranking"))
    run = AnswersRun.load(Path("run.json"))
    assert run.basis["embedder"] == services.embedder.fingerprint
    assert 1 <= run.tokens_a_word["reranker"]["latin"] < run.tokens_a_word["reranker"]["devanagari"] < 4
    report = Path("answers.html").read_text()
    assert "data:image/png" in report
    assert "&lt;b&gt;locker" in report
    second = evaluate("answers", "--no-stages", "--against", "run.json", labels=labels)
    assert "right: 0 won, 0 lost, p = 1.000: within noise" in second.stdout


@pytest.mark.parametrize(
    ("won", "lost", "finding"), [(9, 1, "better"), (1, 9, "worse"), (7, 3, "within noise")]
)
def test_a_change_is_told_from_noise(won: int, lost: int, finding: str) -> None:
    assert str(Difference("right", won, lost)).endswith(finding)


def test_calibrate_refuses_too_few_labels(evaluate, services: Services) -> None:
    add_document(services, "rent.pdf", "The rent is ₹ 850.")
    result = evaluate("calibrate", labels=[label("rent", "rent.pdf")])
    assert (result.exit_code, "Too few labels" in result.stderr) == (2, True)
    with services.catalogue.reading() as db:
        assert load_office_files(db) == {}


def test_with_further_libraries_each_is_left_out_in_turn(
    evaluate, machinery, make_services, tmp_path
) -> None:
    labels = [label(question, *answer) for question, answer in machinery.items()]
    add_document(make_services(data=tmp_path / "other"), "rent.pdf", "The rent of a locker is ₹ 850.")
    theirs = (label("rent of a locker", "rent.pdf", "850"), label("colour of a locker"))
    Path("other.jsonl").write_text("".join(json.dumps(one) + "\n" for one in theirs))
    arguments = ("--library", "other", "other.jsonl", "--precision", "0.5", "--out", "fitted.json")
    result = evaluate("calibrate", *arguments, labels=labels)
    (row,) = [line.split() for line in result.stdout.splitlines() if line.startswith("other ")]
    assert row[1] == "1/1"
    assert Calibration.model_validate_json(Path("fitted.json").read_bytes()).questions == 82


def test_a_fitted_calibration_is_used_with_its_own_models_only(evaluate, services, machinery) -> None:
    labels = [label(question, *answer) for question, answer in machinery.items()]
    assert evaluate("calibrate", labels=labels).exit_code == 0
    assert Path("calibration.png").read_bytes().startswith(b"\x89PNG")
    with services.catalogue.reading() as db:
        fitted = Calibration.model_validate_json(load_office_files(db)[FILE_NAME])
    assert (fitted.questions, fitted.threshold >= 0.5) == (80, True)

    answer_service = AnswerService(services)
    assert answer_service.finder.basis()["calibration"] == fitted.name != shipped_calibration().name
    assert "₹ 112" in ask(answer_service, "deposit for a harvester").quotes[0].text
    assert ask(answer_service, "height of a harvester").status == "not_found"

    foreign = fitted.model_copy(update={"models": fitted.models | {"reranker": "another"}})
    customise(services, FILE_NAME, foreign.as_file())
    answer_service.finder.reload()
    assert answer_service.finder.basis()["calibration"] == shipped_calibration().name
    answer_service.finder.models["reranker"] = "a third"
    answer_service.finder.reload()
    assert answer_service.finder.basis()["calibration"] is None
    assert ask(answer_service, "height of a harvester").status == "not_found"
