"""What was purged and who was erased, so that a restore brings neither back."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "purged",
        sa.Column("sha256", sa.Text(), primary_key=True),
        sa.Column("purged_at", sa.DateTime(), nullable=False),
    )
    op.create_table("line_erased", sa.Column("record", sa.Text(), primary_key=True))
    op.add_column("line_people", sa.Column("record", sa.Text(), nullable=False, server_default=""))
    # Not drawn at random here, since a catalogue and its backups must arrive at the same value.
    op.execute("UPDATE line_people SET record = id")
