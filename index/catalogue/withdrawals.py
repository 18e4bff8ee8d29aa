"""Withdrawing and reinstating. Each is one small transaction that waits for no index."""

from datetime import datetime

from sqlalchemy import Connection, insert, select, update

from index.catalogue.changes import record_change
from index.catalogue.schema import withdrawals
from index.errors import SandarbhError

_HOLDING = withdrawals.c.lifted_at.is_(None)


def withdraw(db: Connection, document_id: int, reason: str, by: str, now: datetime) -> None:
    if not reason.strip():
        raise SandarbhError("A withdrawal needs a reason.")
    db.execute(
        insert(withdrawals).values(document_id=document_id, reason=reason.strip(), made_by=by, made_at=now)
    )
    record_change(db)


def reinstate(db: Connection, document_id: int, by: str, now: datetime) -> bool:
    """False when the document was not withdrawn."""
    holding = update(withdrawals).where(_HOLDING).filter_by(document_id=document_id)
    if not db.execute(holding.values(lifted_by=by, lifted_at=now)).rowcount:
        return False
    record_change(db)
    return True


def withdrawal_reasons(db: Connection) -> dict[int, str]:
    """The latest reason for each withdrawn document."""
    rows = db.execute(select(withdrawals).where(_HOLDING).order_by(withdrawals.c.id))
    return {row.document_id: row.reason for row in rows}
