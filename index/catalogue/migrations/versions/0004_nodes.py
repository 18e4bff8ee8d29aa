"""What the nodes of one office must agree on."""

import sqlalchemy as sa
from alembic import op

from index.catalogue.schema import INT64

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "kept",
        sa.Column("name", sa.Text(), primary_key=True),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("value", sa.LargeBinary(), nullable=False),
    )
    op.create_table(
        "sign_in_attempts",
        sa.Column("id", INT64, primary_key=True),
        sa.Column("made_at", sa.DateTime(), nullable=False, index=True),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("address", sa.Text(), nullable=False),
    )
    op.create_table(
        "line_tallies",
        sa.Column("sender", sa.Text(), primary_key=True),
        sa.Column("since", sa.DateTime(), nullable=False, index=True),
        sa.Column("messages", INT64, nullable=False),
    )
    op.add_column("reading_queue", sa.Column("attempts", INT64, nullable=False, server_default="0"))
