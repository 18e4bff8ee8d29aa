"""The log, as lines of text or of JSON. It never holds a question, a phone number or a caller's address."""

import json
import logging
import traceback
from datetime import UTC, datetime
from typing import Any

from index.errors import SandarbhError

# A line for every request, which only a program would want to read.
REQUESTS = "app.requests"


def start_logging(log_format: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines() if log_format == "json" else TextLines())
    # Other libraries stay at warnings: an HTTP client's lines would hold a gateway's address and message.
    logging.basicConfig(handlers=[handler])
    logging.captureWarnings(True)
    for package in ("app", "eval", "index"):
        logging.getLogger(package).setLevel(logging.INFO)
    logging.getLogger(REQUESTS).setLevel(logging.INFO if log_format == "json" else logging.WARNING)


class TextLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = f"{self.formatTime(record, '%Y-%m-%d %H:%M:%S')} {record.levelname} {record.getMessage()}"
        return "\n".join([line.rstrip(), *_trace_of(record)])


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, Any] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage().rstrip(),
            **getattr(record, "fields", {}),
        }
        if trace := _trace_of(record):
            line["trace"] = trace
        return json.dumps(line)


def _trace_of(record: logging.LogRecord) -> list[str]:
    return _trace(record.exc_info[1]) if record.exc_info and record.exc_info[1] else []


def _trace(error: BaseException) -> list[str]:
    """Where an error arose, and its kind.

    An unforeseen error's own words are left out, since they may quote whatever it was given.
    """
    lines = _trace(error.__cause__) if error.__cause__ else []
    for inner in error.exceptions if isinstance(error, BaseExceptionGroup) else ():
        lines += _trace(inner)
    frames = traceback.extract_tb(error.__traceback__)
    lines += [f"  {frame.filename}:{frame.lineno} in {frame.name}" for frame in frames]
    said = f": {error}" if isinstance(error, SandarbhError | OSError) else ""
    return [*lines, type(error).__name__ + said]
