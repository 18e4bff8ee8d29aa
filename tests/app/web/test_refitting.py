"""An office's calibration from format 1 was fitted on the untuned reranker, and must give way safely."""

from pathlib import Path

from app.learning.recalibrating import Recalibration, try_if_wanted
from index.catalogue.office_files import save_office_file
from index.search.calibration import FILE_NAME, shipped_calibration
from tests.app.web.clients import post, text
from tests.library import ask

RELEASED = Path(__file__).parents[2] / "formats" / "format-1-calibration.json"


def with_released_calibration(site):
    with site.services.catalogue.writing() as db:
        save_office_file(db, FILE_NAME, RELEASED.read_bytes())
    site.answer_service.finder.follow()
    return site.answer_service.finder


def test_it_is_refitted_from_the_marks(machinery, site, services, admin):
    for question, answer in machinery.items():
        reply, mark = ask(site.answer_service, question), {"verdict": "absent"}
        if answer:
            shown = [quote.text for quote in (*reply.quotes, *reply.likely, *reply.passages)]
            position = next(n for n, text in enumerate(shown) if f"₹ {answer[1]}." in text)
            mark = {"verdict": "picked", "position": position}
        post(admin, f"/replies/{reply.id}/mark", **mark)
    finder = with_released_calibration(site)
    assert finder.calibration == shipped_calibration()
    try_if_wanted(services, site.answer_service)
    assert "₹ 112" in ask(site.answer_service, "deposit for a harvester").quotes[0].text
    assert finder.calibration.questions == 80


def test_with_too_few_marks_the_shipped_one_is_used_and_the_cause_is_shown(site, services, admin):
    finder = with_released_calibration(site)
    try_if_wanted(services, site.answer_service)
    assert finder.calibration == shipped_calibration()
    assert "Too few labels" in text(admin.get("/admin/calibration"))
    with services.catalogue.reading() as db:
        assert Recalibration.load(db).refitted_for == finder.models
