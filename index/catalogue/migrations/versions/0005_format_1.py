"""Format 1. Its revision is 0005 because released catalogues carry that id."""

import sqlalchemy as sa
from alembic import op

from index.catalogue.schema import INT64

revision = "0005"
down_revision = None


def upgrade() -> None:
    _create_library()
    _create_site()
    _create_line()
    _create_shared_state()
    _guard_audit()


def _create_library() -> None:
    op.create_table(
        "audit",
        sa.Column("id", INT64, nullable=False),
        sa.Column("made_at", sa.DateTime(), nullable=False),
        sa.Column("made_by", sa.Text(), nullable=False),
        sa.Column("action", sa.Text(), nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("document_id", INT64, nullable=True),
        sa.Column("why", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index(op.f("ix_audit_document_id"), "audit", ["document_id"], unique=False)
    op.create_table(
        "collections",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("public", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "counters",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("value", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "documents",
        sa.Column("id", INT64, nullable=False),
        sa.Column("sha256", sa.Text(), nullable=False),
        sa.Column("file", sa.Text(), nullable=False),
        sa.Column("added_at", sa.DateTime(), nullable=False),
        sa.Column("failure", sa.Text(), nullable=True),
        sa.Column("facts", sa.JSON(), nullable=False),
        sa.Column("corrections", sa.JSON(), nullable=False),
        sa.Column("date", sa.Date(), nullable=True),
        sa.Column("effective", sa.Date(), nullable=True),
        sa.Column("expires", sa.Date(), nullable=True),
        sa.Column("scanned", sa.Boolean(), nullable=False),
        sa.Column("pages", sa.Integer(), nullable=False),
        sa.Column("first_passage", sa.BigInteger(), nullable=False),
        sa.Column("passages", sa.Integer(), nullable=False),
        sa.Column("embedder", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("sha256"),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_documents_file"), "documents", ["file"], unique=False)
    op.create_table(
        "replies",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("made_at", sa.DateTime(), nullable=False),
        sa.Column("asker", sa.Text(), nullable=False),
        sa.Column("question", sa.Text(), nullable=False),
        sa.Column("as_of", sa.Date(), nullable=True),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("message", sa.Text(), nullable=False),
        sa.Column("confidence", sa.Float(), nullable=False),
        sa.Column("basis", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index(op.f("ix_replies_made_at"), "replies", ["made_at"], unique=False)
    op.create_table(
        "tokens",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("role", sa.Text(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("made_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("name"),
        sa.UniqueConstraint("digest"),
    )
    op.create_table(
        "amended",
        sa.Column("later_id", INT64, nullable=False),
        sa.Column("earlier_id", INT64, nullable=False),
        sa.Column("passage_id", sa.BigInteger(), nullable=False),
        sa.Column("position", INT64, nullable=False),
        sa.Column("later_passage_id", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["earlier_id"], ["documents.id"]),
        sa.ForeignKeyConstraint(["later_id"], ["documents.id"]),
        sa.PrimaryKeyConstraint("later_id", "earlier_id", "passage_id", "position"),
    )
    op.create_table(
        "changes",
        sa.Column("number", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("mark", sa.Text(), nullable=False),
        sa.Column("document_id", INT64, nullable=True),
        sa.ForeignKeyConstraint(["document_id"], ["documents.id"]),
        sa.PrimaryKeyConstraint("number"),
    )
    op.create_table(
        "document_keys",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("sought", sa.Boolean(), nullable=False),
        sa.Column("document_id", INT64, nullable=False),
        sa.ForeignKeyConstraint(["document_id"], ["documents.id"]),
        sa.PrimaryKeyConstraint("key", "sought", "document_id"),
    )
    op.create_index(op.f("ix_document_keys_document_id"), "document_keys", ["document_id"], unique=False)
    op.create_table(
        "links",
        sa.Column("id", INT64, nullable=False),
        sa.Column("later_id", INT64, nullable=False),
        sa.Column("earlier_id", INT64, nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("evidence", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["earlier_id"], ["documents.id"]),
        sa.ForeignKeyConstraint(["later_id"], ["documents.id"]),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("later_id", "earlier_id", "kind"),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_links_earlier_id"), "links", ["earlier_id"], unique=False)
    op.create_table(
        "memberships",
        sa.Column("document_id", INT64, nullable=False),
        sa.Column("collection", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["collection"], ["collections.name"]),
        sa.ForeignKeyConstraint(["document_id"], ["documents.id"]),
        sa.PrimaryKeyConstraint("document_id", "collection"),
    )
    op.create_table(
        "originals",
        sa.Column("document_id", INT64, nullable=False),
        sa.Column("part", INT64, nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["document_id"], ["documents.id"]),
        sa.PrimaryKeyConstraint("document_id", "part"),
    )
    op.create_table(
        "pages",
        sa.Column("document_id", INT64, nullable=False),
        sa.Column("page", INT64, nullable=False),
        sa.Column("method", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("unchecked", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["document_id"], ["documents.id"]),
        sa.PrimaryKeyConstraint("document_id", "page"),
    )
    op.create_table(
        "passages",
        sa.Column("id", INT64, autoincrement=False, nullable=False),
        sa.Column("document_id", INT64, nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("part", sa.Text(), nullable=False),
        sa.Column("page", INT64, nullable=False),
        sa.Column("last_page", INT64, nullable=False),
        sa.Column("place", sa.Text(), nullable=False),
        sa.Column("vector", sa.LargeBinary(), nullable=False),
        sa.Column("band", sa.Text(), nullable=False),
        sa.Column("context", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("cells", sa.JSON(), nullable=False),
        sa.Column("unchecked", sa.JSON(), nullable=False),
        sa.Column("regions", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["document_id"], ["documents.id"]),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index(op.f("ix_passages_document_id"), "passages", ["document_id"], unique=False)
    op.create_table(
        "traits",
        sa.Column("document_id", INT64, nullable=False),
        sa.Column("traits", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["document_id"], ["documents.id"]),
        sa.PrimaryKeyConstraint("document_id"),
    )
    op.create_table(
        "advice",
        sa.Column("passage_id", INT64, nullable=False),
        sa.Column("document_id", INT64, nullable=False),
        sa.ForeignKeyConstraint(["document_id"], ["documents.id"]),
        sa.ForeignKeyConstraint(["passage_id"], ["passages.id"]),
        sa.PrimaryKeyConstraint("passage_id"),
    )
    op.create_index(op.f("ix_advice_document_id"), "advice", ["document_id"], unique=False)
    op.create_table(
        "quotations",
        sa.Column("reply_id", sa.Text(), nullable=False),
        sa.Column("position", INT64, nullable=False),
        sa.Column("passage_id", INT64, nullable=True),
        sa.Column("sent", sa.JSON(), nullable=True),
        sa.Column("start", INT64, nullable=False),
        sa.Column("end", INT64, nullable=False),
        sa.Column("answered", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["passage_id"], ["passages.id"]),
        sa.ForeignKeyConstraint(["reply_id"], ["replies.id"]),
        sa.PrimaryKeyConstraint("reply_id", "position"),
    )
    op.create_index(op.f("ix_quotations_passage_id"), "quotations", ["passage_id"], unique=False)
    op.create_table(
        "withdrawals",
        sa.Column("id", INT64, nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("document_id", INT64, nullable=True),
        sa.Column("passage_id", INT64, nullable=True),
        sa.Column("page", INT64, nullable=True),
        sa.Column("use", sa.JSON(), nullable=True),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("made_by", sa.Text(), nullable=False),
        sa.Column("made_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["document_id"], ["documents.id"]),
        sa.ForeignKeyConstraint(["passage_id"], ["passages.id"]),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_withdrawals_document_id"), "withdrawals", ["document_id"], unique=False)
    op.create_index(op.f("ix_withdrawals_passage_id"), "withdrawals", ["passage_id"], unique=False)
    op.create_table(
        "withheld",
        sa.Column("withdrawal_id", INT64, nullable=False),
        sa.Column("passage_id", INT64, nullable=False),
        sa.ForeignKeyConstraint(["passage_id"], ["passages.id"]),
        sa.ForeignKeyConstraint(["withdrawal_id"], ["withdrawals.id"]),
        sa.PrimaryKeyConstraint("withdrawal_id", "passage_id"),
    )
    op.create_index(op.f("ix_withheld_passage_id"), "withheld", ["passage_id"], unique=False)


def _create_site() -> None:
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
        sa.Column("attempts", INT64, nullable=False, server_default="0"),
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


def _create_line() -> None:
    op.create_table(
        "line_people",
        sa.Column("id", sa.Text(), primary_key=True),
        sa.Column("heard_at", sa.DateTime(), nullable=False, index=True),
        sa.Column("sealed", sa.LargeBinary(), nullable=False),
        sa.Column("record", sa.Text(), nullable=False, server_default=""),
    )
    op.create_table(
        "line_inbox",
        sa.Column("id", INT64, primary_key=True),
        sa.Column("receipt", sa.Text(), nullable=False, unique=True),
        sa.Column("person", sa.Text(), index=True),
        sa.Column("received_at", sa.DateTime(), nullable=False),
        sa.Column("spoken", sa.Boolean(), nullable=False),
        sa.Column("attempts", INT64, nullable=False),
        sa.Column("due_at", sa.DateTime(), index=True),
        sa.Column("sealed", sa.LargeBinary()),
    )
    op.create_table(
        "line_outbox",
        sa.Column("id", INT64, primary_key=True),
        sa.Column("person", sa.Text(), index=True),
        sa.Column("channel", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("reply_id", sa.Text()),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("made_at", sa.DateTime(), nullable=False),
        sa.Column("attempts", INT64, nullable=False),
        sa.Column("due_at", sa.DateTime(), index=True),
        sa.Column("fault", sa.Text(), nullable=False),
        sa.Column("link", sa.Text(), nullable=False, index=True),
        sa.Column("receipt", sa.Text(), index=True),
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


def _create_shared_state() -> None:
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
    op.create_table(
        "purged",
        sa.Column("sha256", sa.Text(), primary_key=True),
        sa.Column("purged_at", sa.DateTime(), nullable=False),
    )
    op.create_table("line_erased", sa.Column("record", sa.Text(), primary_key=True))


def _goes_with(column: str) -> sa.ForeignKey:
    return sa.ForeignKey(column, ondelete="CASCADE")


def _guard_audit() -> None:
    refusal = "'The audit record is append-only.'"
    if op.get_context().dialect.name == "postgresql":
        op.execute(
            "CREATE OR REPLACE FUNCTION audit_no_change() RETURNS trigger LANGUAGE plpgsql AS "
            f"$$ BEGIN RAISE integrity_constraint_violation USING MESSAGE = {refusal}; END $$"
        )
        op.execute(
            "CREATE TRIGGER audit_no_change BEFORE UPDATE OR DELETE OR TRUNCATE ON audit "
            "EXECUTE FUNCTION audit_no_change()"
        )
        return
    for change in ("UPDATE", "DELETE"):
        op.execute(
            f"CREATE TRIGGER audit_no_{change.lower()} BEFORE {change} ON audit "
            f"BEGIN SELECT RAISE(ABORT, {refusal}); END"
        )
