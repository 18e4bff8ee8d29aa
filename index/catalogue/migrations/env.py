from alembic import context

from index.catalogue import accounts_schema, line  # noqa: F401  Their tables join the metadata.
from index.catalogue.schema import metadata

context.configure(connection=context.config.attributes["connection"], target_metadata=metadata)
context.run_migrations()
