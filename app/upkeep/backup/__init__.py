"""Backing up the catalogue, and restoring it."""
