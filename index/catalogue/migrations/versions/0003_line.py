"""The farmers' line."""

import sqlalchemy as sa
from alembic import op

from index.catalogue.schema import INT64

revision = "0003"
down_revision = "0002"

_INDEXED = {
    "line_people": ("heard_at",),
    "line_inbox": ("person", "due_at"),
    "line_outbox": ("person", "due_at", "link", "receipt"),
}


def upgrade() -> None:
    op.create_table(
        "line_people",
        sa.Column("id", sa.Text(), primary_key=True),
        sa.Column("heard_at", sa.DateTime(), nullable=False),
        sa.Column("sealed", sa.LargeBinary(), nullable=False),
    )
    op.create_table(
        "line_inbox",
        sa.Column("id", INT64, primary_key=True),
        sa.Column("receipt", sa.Text(), nullable=False, unique=True),
        sa.Column("person", sa.Text()),
        sa.Column("received_at", sa.DateTime(), nullable=False),
        sa.Column("spoken", sa.Boolean(), nullable=False),
        sa.Column("attempts", INT64, nullable=False),
        sa.Column("due_at", sa.DateTime()),
        sa.Column("sealed", sa.LargeBinary()),
    )
    op.create_table(
        "line_outbox",
        sa.Column("id", INT64, primary_key=True),
        sa.Column("person", sa.Text()),
        sa.Column("channel", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("reply_id", sa.Text()),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("made_at", sa.DateTime(), nullable=False),
        sa.Column("attempts", INT64, nullable=False),
        sa.Column("due_at", sa.DateTime()),
        sa.Column("fault", sa.Text(), nullable=False),
        sa.Column("link", sa.Text(), nullable=False),
        sa.Column("receipt", sa.Text()),
        sa.Column("sealed", sa.LargeBinary()),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "line_waiting",
        sa.Column("reply_id", sa.Text(), sa.ForeignKey("replies.id"), primary_key=True),
        sa.Column("why", sa.Text(), nullable=False),
    )
    op.create_table(
        "line_notices",
        sa.Column("reply_id", sa.Text(), sa.ForeignKey("replies.id"), primary_key=True),
        sa.Column("cause", sa.Text(), primary_key=True),
    )
    for table, columns in _INDEXED.items():
        for column in columns:
            op.create_index(f"ix_{table}_{column}", table, [column])
