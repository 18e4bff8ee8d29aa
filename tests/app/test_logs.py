import logging

import pytest

from app.logs import JsonLines, TextLines
from index.errors import SandarbhError


@pytest.mark.parametrize("formatter", [JsonLines(), TextLines()])
def test_an_unforeseen_error_is_logged_without_its_words(formatter, caplog):
    try:
        try:
            {}["a farmer's question"]
        except KeyError as error:
            raise ExceptionGroup("two", [error, SandarbhError("The disk is full.")]) from None
    except ExceptionGroup:
        logging.getLogger("app").exception("It failed.")
    line = formatter.format(caplog.records[0])
    assert all(part in line for part in ("It failed.", "KeyError", "test_logs.py:13", "The disk is full."))
    assert "question" not in line
