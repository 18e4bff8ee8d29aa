"""Ruled tables as rows."""
