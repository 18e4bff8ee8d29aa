"""Gives a table and a column the names that the code has for them."""

from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.rename_table("kept", "named_values")
    op.execute("ALTER TABLE passages RENAME COLUMN band TO group_heading")
