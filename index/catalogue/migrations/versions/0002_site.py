"""Users, the reading queue, checked figures, marks and notices."""

import sqlalchemy as sa
from alembic import op

from index.catalogue.schema import INT64

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_index("ix_replies_asker", "replies", ["asker"])
    op.create_table(
        "users",
        sa.Column("name", sa.Text(), primary_key=True),
        sa.Column("role", sa.Text(), nullable=False),
        sa.Column("password_hash", sa.Text(), nullable=False),
        sa.Column("collections", sa.JSON()),
        sa.Column("active", sa.Boolean(), nullable=False),
    )
    op.create_table(
        "sessions",
        sa.Column("digest", sa.Text(), primary_key=True),
        sa.Column("name", sa.Text(), sa.ForeignKey("users.name"), nullable=False),
        sa.Column("ends_at", sa.DateTime(), nullable=False),
    )
    op.create_table(
        "letterhead",
        sa.Column("name", sa.Text(), primary_key=True),
        sa.Column("value", sa.LargeBinary(), nullable=False),
    )
    op.create_table(
        "reading_queue",
        sa.Column("id", INT64, primary_key=True),
        sa.Column("document_id", INT64, _goes_with("documents.id"), nullable=False, index=True),
        sa.Column("work", sa.Text(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("cause", sa.Text(), nullable=False),
        sa.Column("made_by", sa.Text(), nullable=False),
        sa.Column("made_at", sa.DateTime(), nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "figure_checks",
        sa.Column("id", INT64, primary_key=True),
        sa.Column("document_id", INT64, _goes_with("documents.id"), nullable=False, index=True),
        sa.Column("finding", sa.JSON(), nullable=False),
        sa.Column("published", sa.Boolean(), nullable=False),
    )
    op.create_table(
        "marks",
        sa.Column("reply_id", sa.Text(), _goes_with("replies.id"), primary_key=True),
        sa.Column("made_by", sa.Text(), primary_key=True),
        sa.Column("verdict", sa.Text(), nullable=False),
        sa.Column("position", INT64),
        sa.Column("made_at", sa.DateTime(), nullable=False),
    )
    op.create_table(
        "notices_read",
        sa.Column("reply_id", sa.Text(), _goes_with("replies.id"), primary_key=True),
        sa.Column("change", sa.Text(), primary_key=True),
    )


def _goes_with(column: str) -> sa.ForeignKey:
    return sa.ForeignKey(column, ondelete="CASCADE")
