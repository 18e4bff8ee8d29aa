"""What was done since a backup and must outlast its restore."""
