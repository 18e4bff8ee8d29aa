"""Measuring Sandarbh."""
