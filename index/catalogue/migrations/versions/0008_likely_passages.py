"""Logs the passages that were offered as likely apart from those that were only near."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("quotations", sa.Column("likely", sa.Boolean(), nullable=False, server_default=sa.false()))
