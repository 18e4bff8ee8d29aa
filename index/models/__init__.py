"""Fetching, converting and running the encoders."""
