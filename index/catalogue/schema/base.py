"""The metadata that every table joins, and the types that they share."""

from sqlalchemy import BigInteger, Integer, MetaData

# SQLite's plain integer, which alone it can number rows with, has 64 bits. PostgreSQL's has 32.
INT64 = BigInteger().with_variant(Integer, "sqlite")

# Of a collection or a token. PostgreSQL cannot index a value of any length.
MAX_NAME = 200

metadata = MetaData(
    naming_convention={
        "ix": "ix_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "pk": "pk_%(table_name)s",
    }
)
