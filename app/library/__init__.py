"""Adding documents, reading them, and changing their facts and collections."""
