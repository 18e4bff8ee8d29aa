"""The `sandarbh` command."""
