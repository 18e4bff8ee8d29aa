"""Each kind of error has its own status, and an outage is never passed off as the user's mistake."""

import errno

import pytest

from index.errors import InvalidRequestError, NotFoundError, UnavailableError
from tests.app.web.clients import bearer, post, text
from tests.library import add_document

WITHDRAW = "app.standing.withdrawing.add_withdrawal"


@pytest.mark.parametrize(
    ("error", "on_a_form", "in_the_api"),
    [
        (InvalidRequestError("The cause."), 200, 422),
        (NotFoundError("The cause."), 404, 404),
        (UnavailableError("The cause."), 503, 503),
        (OSError(errno.ENOSPC, "The cause.", "/a/private/path"), 503, 503),
    ],
)
def test_each_kind_has_its_status(services, admin, monkeypatch, caplog, error, on_a_form, in_the_api):
    def fail(*_arguments, **_named):
        raise error

    add_document(services, "rules.pdf", "The limit is ₹ 40,000.")
    monkeypatch.setattr(WITHDRAW, fail)
    fields = {"document_id": 1, "reason": "Wrong"}
    page = post(admin, "/admin/withdrawals/new", **fields)
    assert (page.status_code, "The cause." in text(page, "body")) == (on_a_form, True)
    called = admin.post("/api/v1/withdrawals", json=fields, headers=bearer(services, "admin"))
    assert (called.status_code, called.json()["detail"]) == (in_the_api, "The cause.")
    assert caplog.text.count("The cause.") == (2 if in_the_api == 503 else 0)
