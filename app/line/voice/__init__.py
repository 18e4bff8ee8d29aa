"""Turns a recording into text, on this machine."""
