"""The catalogue's tables. Every change here needs a migration."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Date,
    DateTime,
    Float,
    ForeignKey,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
)

# SQLite's plain integer, which alone it can number rows with, has 64 bits. PostgreSQL's has 32.
INT64 = BigInteger().with_variant(Integer, "sqlite")

# Of a collection or a token. PostgreSQL cannot index a value of any length.
LONGEST_NAME = 200

metadata = MetaData(
    naming_convention={
        "ix": "ix_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "pk": "pk_%(table_name)s",
    }
)

counters = Table(
    "counters",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", BigInteger, nullable=False),
)

documents = Table(
    "documents",
    metadata,
    Column("id", INT64, primary_key=True),
    Column("sha256", Text, nullable=False, unique=True),
    Column("file", Text, nullable=False, index=True),
    Column("added_at", DateTime, nullable=False),
    Column("failure", Text),
    # The facts as read, and what an administrator gave in their place.
    Column("facts", JSON, nullable=False),
    Column("corrections", JSON, nullable=False),
    # The corrected date again, so that standing is worked out without loading every document's facts.
    Column("date", Date),
    # Its first and last days in force, where an administrator has given them.
    Column("effective", Date),
    Column("expires", Date),
    Column("scanned", Boolean, nullable=False, default=False),
    Column("pages", Integer, nullable=False, default=0),
    # A document answers from one run of passage ids. Setting the run is what publishes it.
    Column("first_passage", BigInteger, nullable=False, default=0),
    Column("passages", Integer, nullable=False, default=0),
    Column("embedder", Text),
    # The audit record names purged documents by id, so no id is used twice.
    sqlite_autoincrement=True,
)

# In parts, so that storing a large file never keeps a withdrawal waiting.
originals = Table(
    "originals",
    metadata,
    Column("document_id", ForeignKey("documents.id"), primary_key=True),
    Column("part", INT64, primary_key=True),
    Column("data", LargeBinary, nullable=False),
)

pages = Table(
    "pages",
    metadata,
    Column("document_id", ForeignKey("documents.id"), primary_key=True),
    Column("page", INT64, primary_key=True),
    Column("method", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("unchecked", JSON, nullable=False),
)

# Never changed once published: a new reading gets new ids, and old replies keep what they quoted.
passages = Table(
    "passages",
    metadata,
    Column("id", INT64, primary_key=True, autoincrement=False),
    Column("document_id", ForeignKey("documents.id"), nullable=False, index=True),
    Column("kind", Text, nullable=False),
    Column("part", Text, nullable=False),
    Column("page", INT64, nullable=False),
    Column("last_page", INT64, nullable=False),
    Column("place", Text, nullable=False),
    Column("vector", LargeBinary, nullable=False),
    Column("band", Text, nullable=False),
    Column("context", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("cells", JSON, nullable=False),
    Column("unchecked", JSON, nullable=False),
    Column("regions", JSON, nullable=False),
)

collections = Table(
    "collections",
    metadata,
    Column("name", Text, primary_key=True),
    Column("public", Boolean, nullable=False, default=False),
)

memberships = Table(
    "memberships",
    metadata,
    Column("document_id", ForeignKey("documents.id"), primary_key=True),
    Column("collection", ForeignKey("collections.name"), primary_key=True),
)

withdrawals = Table(
    "withdrawals",
    metadata,
    Column("id", INT64, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("state", Text, nullable=False),
    Column("source", Text, nullable=False),
    Column("document_id", ForeignKey("documents.id"), index=True),
    Column("passage_id", ForeignKey("passages.id"), index=True),
    Column("page", INT64),
    Column("use", JSON),
    Column("reason", Text, nullable=False),
    Column("made_by", Text, nullable=False),
    Column("made_at", DateTime, nullable=False),
    sqlite_autoincrement=True,
)

# The passages that a withdrawal of a page, a passage or a product reaches, in every reading.
withheld = Table(
    "withheld",
    metadata,
    Column("withdrawal_id", ForeignKey("withdrawals.id"), primary_key=True),
    Column("passage_id", ForeignKey("passages.id"), primary_key=True, index=True),
)

# The passages that would be recommending any product that they name.
advice = Table(
    "advice",
    metadata,
    Column("passage_id", ForeignKey("passages.id"), primary_key=True),
    Column("document_id", ForeignKey("documents.id"), nullable=False, index=True),
)

links = Table(
    "links",
    metadata,
    Column("id", INT64, primary_key=True),
    Column("later_id", ForeignKey("documents.id"), nullable=False),
    Column("earlier_id", ForeignKey("documents.id"), nullable=False, index=True),
    Column("kind", Text, nullable=False),
    Column("state", Text, nullable=False),
    Column("evidence", Text, nullable=False),
    UniqueConstraint("later_id", "earlier_id", "kind"),
    sqlite_autoincrement=True,
)

# The passages that an amendment affects. A corrigendum that prints the old text also amends itself.
amended = Table(
    "amended",
    metadata,
    Column("later_id", ForeignKey("documents.id"), primary_key=True),
    Column("earlier_id", ForeignKey("documents.id"), primary_key=True),
    Column("passage_id", BigInteger, primary_key=True),
    Column("position", INT64, primary_key=True),
    Column("later_passage_id", BigInteger, nullable=False),
)

# What a document says of others, and its MinHash signature.
traits = Table(
    "traits",
    metadata,
    Column("document_id", ForeignKey("documents.id"), primary_key=True),
    Column("traits", JSON, nullable=False),
)

document_keys = Table(
    "document_keys",
    metadata,
    Column("key", Text, primary_key=True),
    Column("sought", Boolean, primary_key=True),
    Column("document_id", ForeignKey("documents.id"), primary_key=True, index=True),
)

# Triggers made by the migration refuse any update or delete.
audit = Table(
    "audit",
    metadata,
    Column("id", INT64, primary_key=True),
    Column("made_at", DateTime, nullable=False),
    Column("made_by", Text, nullable=False),
    Column("action", Text, nullable=False),
    Column("subject", Text, nullable=False),
    Column("document_id", INT64, index=True),
    Column("why", Text, nullable=False),
)

changes = Table(
    "changes",
    metadata,
    Column("number", BigInteger, primary_key=True, autoincrement=False),
    # Random, so that an index made from another copy of the catalogue is not taken for current.
    Column("mark", Text, nullable=False),
    # Set when the document's passages or facts changed, and not only what is in force.
    Column("document_id", ForeignKey("documents.id")),
)

kept = Table(
    "kept",
    metadata,
    Column("name", Text, primary_key=True),
    Column("digest", Text, nullable=False),
    Column("value", LargeBinary, nullable=False),
)

# What tells a restore that a document in the backup has been purged since.
purged = Table(
    "purged",
    metadata,
    Column("sha256", Text, primary_key=True),
    Column("purged_at", DateTime, nullable=False),
)

tokens = Table(
    "tokens",
    metadata,
    Column("name", Text, primary_key=True),
    Column("role", Text, nullable=False),
    Column("digest", Text, nullable=False, unique=True),
    Column("made_at", DateTime, nullable=False),
)

replies = Table(
    "replies",
    metadata,
    Column("id", Text, primary_key=True),
    Column("made_at", DateTime, nullable=False, index=True),
    Column("asker", Text, nullable=False),
    Column("question", Text, nullable=False),
    Column("as_of", Date),
    Column("status", Text, nullable=False),
    Column("message", Text, nullable=False),
    Column("confidence", Float, nullable=False),
    # The models and calibration behind the reply.
    Column("basis", JSON, nullable=False),
)

quotations = Table(
    "quotations",
    metadata,
    Column("reply_id", ForeignKey("replies.id"), primary_key=True),
    Column("position", INT64, primary_key=True),
    # Both are emptied when the document is purged.
    Column("passage_id", ForeignKey("passages.id"), index=True),
    # The quote's fields as they were sent, except those that the passage still gives.
    Column("sent", JSON),
    Column("start", INT64, nullable=False),
    Column("end", INT64, nullable=False),
    # False for a passage that was only listed as near.
    Column("answered", Boolean, nullable=False),
)
