"""Logs what a question was understood to name, why each quote is there, and whether it was delivered."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

_QUOTATIONS = sa.table("quotations", sa.column("reply_id"), sa.column("position"), sa.column("sent", sa.JSON))
# From a passage to one that had to be read before it.
_AMENDMENTS = "SELECT passage_id, later_passage_id FROM amended"
_BANS = """
SELECT withheld.passage_id, withdrawals.passage_id
FROM withheld JOIN withdrawals ON withdrawals.id = withheld.withdrawal_id
WHERE withdrawals.source = 'ban list'
"""
_LOGGED = """
SELECT reply_id, position, passage_id, answered, sent, confidence
FROM quotations JOIN replies ON replies.id = quotations.reply_id
WHERE passage_id IS NOT NULL ORDER BY reply_id, position
"""

_Pairs = set[tuple[int, int]]


def upgrade() -> None:
    op.add_column("replies", sa.Column("understood", sa.JSON(), nullable=False, server_default="{}"))
    op.add_column(
        "quotations", sa.Column("delivered", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.execute("UPDATE quotations SET delivered = answered WHERE answered")
    _fill_roles(op.get_bind())


def _fill_roles(db: sa.Connection) -> None:
    """Works out the roles of the quotes that are logged already. One that gets none is an answer."""
    amendments, bans = (
        {(row[0], row[1]) for row in db.execute(sa.text(sql))} for sql in (_AMENDMENTS, _BANS)
    )
    logged = db.execute(sa.text(_LOGGED).columns(sent=sa.JSON))
    changed = []
    for _, grouped in groupby(logged, lambda row: (row.reply_id, row.answered)):
        rows = list(grouped)
        roles: dict[int, dict[str, str]] = {}
        for position, role in _caution_roles(rows, amendments, bans):
            roles[position] = role | roles.get(position, {})
        roles |= _conflict_roles([row for row in rows if row.position not in roles])
        changed += [(row, roles[row.position]) for row in rows if row.position in roles]
    for row, role in changed:
        theirs = sa.update(_QUOTATIONS).filter_by(reply_id=row.reply_id, position=row.position)
        db.execute(theirs.values(sent=row.sent | role))


def _caution_roles(
    rows: Sequence[sa.Row[Any]], amendments: _Pairs, bans: _Pairs
) -> Iterator[tuple[int, dict[str, str]]]:
    for index, row in enumerate(rows):
        for before in rows[:index]:
            if (row.passage_id, before.passage_id) in bans:
                yield before.position, {"role": "ban"}
                yield row.position, {"caution": "banned"}
            if (row.passage_id, before.passage_id) in amendments:
                yield before.position, {"role": "amendment"}
                yield row.position, {"role": "amended"}


def _conflict_roles(rows: Sequence[sa.Row[Any]]) -> Iterator[tuple[int, dict[str, str]]]:
    """Cautions apart, a search quotes a second document only if it disagrees. A look-up has confidence 1."""
    days = {row.sent["document_id"]: row.sent["updated_on"] or row.sent["date"] for row in rows}
    if len(days) < 2 or not rows[0].answered or rows[0].confidence == 1:
        return
    ordered = len(set(filter(None, days.values()))) == len(days)
    for row in rows:
        if not ordered:
            yield row.position, {"caution": "differs"}
        else:
            latest = days[row.sent["document_id"]] == max(days.values())
            yield row.position, {"role": "later" if latest else "earlier"}
