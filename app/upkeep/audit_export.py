"""The audit record as a CSV file that is safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable
from zoneinfo import ZoneInfo

import regex

from index.catalogue.audit import AuditEntry

# What a spreadsheet would run as a formula, or turn into a number or a date.
_NOT_TAKEN_AS_TEXT = regex.compile(
    r"(?i)[\s\p{C}]*(?:[=+\-@＝＋－＠'.\d]|true$|false$|\p{L}{3,9}[ -]\d+$)|[\t\r\n]"
)


def audit_csv(entries: Iterable[AuditEntry], time_zone: ZoneInfo) -> bytes:
    """The entries as CSV, with a byte-order mark, without which Excel garbles Devanagari."""
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(("id", "when", "who", "action", "what", "document_id", "why"))
    for entry in entries:
        when = entry.at.astimezone(time_zone).isoformat(timespec="seconds")
        who, what, why = map(_as_text, (entry.by, entry.subject, entry.why))
        writer.writerow((entry.id, when, who, entry.action, what, entry.document_id, why))
    return text.getvalue().encode("utf-8-sig")


def _as_text(value: str) -> str:
    return f"'{value}" if _NOT_TAKEN_AS_TEXT.match(value) else value
