"""What has become of the messages in the outbox, as administrators see it."""

from collections.abc import Sequence
from typing import Any, get_args

from sqlalchemy import Connection, Row, func, select

from app.line.outbox import DeliveryState
from index.catalogue.schema import outbox

# Older ones are found by their state.
_MAX_LISTED = 2000


def list_deliveries(db: Connection, state: str) -> Sequence[Row[Any]]:
    """The latest first, without their text. A state that is not one of ours lists them all."""
    listed = select(*(column for column in outbox.c if column.name != "sealed")).order_by(outbox.c.id.desc())
    if state in get_args(DeliveryState):
        listed = listed.filter_by(state=state)
    return db.execute(listed.limit(_MAX_LISTED)).all()


def deliveries_by_state(db: Connection) -> dict[str, int]:
    counted = dict(db.execute(select(outbox.c.state, func.count()).group_by(outbox.c.state)).all())
    return {state: counted.get(state, 0) for state in get_args(DeliveryState)}


def count_failed_deliveries(db: Connection) -> int:
    return db.scalar(select(func.count()).select_from(outbox).filter_by(state="failed")) or 0
