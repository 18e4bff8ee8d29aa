"""The site's tables. Every change here needs a migration."""

from sqlalchemy import JSON, Boolean, Column, DateTime, ForeignKey, Index, LargeBinary, Table, Text

from index.catalogue.schema import INT64, metadata, replies

Index("ix_replies_asker", replies.c.asker)

users = Table(
    "users",
    metadata,
    Column("name", Text, primary_key=True),
    Column("role", Text, nullable=False),
    Column("password_hash", Text, nullable=False),
    # Null for a user who sees every collection.
    Column("collections", JSON(none_as_null=True)),
    # A user is never deleted, so that nobody inherits a name in the audit record.
    Column("active", Boolean, nullable=False),
)

sessions = Table(
    "sessions",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("name", ForeignKey("users.name"), nullable=False),
    Column("ends_at", DateTime, nullable=False),
)

sign_in_attempts = Table(
    "sign_in_attempts",
    metadata,
    Column("id", INT64, primary_key=True),
    Column("made_at", DateTime, nullable=False, index=True),
    Column("name", Text, nullable=False),
    Column("address", Text, nullable=False),
)

# The office's name in each language, and its emblem.
letterhead = Table(
    "letterhead",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", LargeBinary, nullable=False),
)

reading_queue = Table(
    "reading_queue",
    metadata,
    Column("id", INT64, primary_key=True),
    Column("document_id", ForeignKey("documents.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("work", Text, nullable=False),
    Column("state", Text, nullable=False),
    Column("cause", Text, nullable=False),
    Column("made_by", Text, nullable=False),
    Column("made_at", DateTime, nullable=False),
    # How often it has been begun and not given back.
    Column("attempts", INT64, nullable=False, server_default="0"),
    sqlite_autoincrement=True,
)

figure_checks = Table(
    "figure_checks",
    metadata,
    Column("id", INT64, primary_key=True),
    Column("document_id", ForeignKey("documents.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("finding", JSON, nullable=False),
    # Whether the document's current reading has it.
    Column("published", Boolean, nullable=False),
)

marks = Table(
    "marks",
    metadata,
    Column("reply_id", ForeignKey("replies.id", ondelete="CASCADE"), primary_key=True),
    Column("made_by", Text, primary_key=True),
    Column("verdict", Text, nullable=False),
    # Of the right passage, among the reply's quotations.
    Column("position", INT64),
    Column("made_at", DateTime, nullable=False),
)

notices_read = Table(
    "notices_read",
    metadata,
    Column("reply_id", ForeignKey("replies.id", ondelete="CASCADE"), primary_key=True),
    Column("change", Text, primary_key=True),
)
