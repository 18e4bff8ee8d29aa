"""Telling farmers that something they were sent no longer holds."""
