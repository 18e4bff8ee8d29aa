"""Formats that have no pages."""
