"""The only state: documents, passages, standing, accounts and logs."""
