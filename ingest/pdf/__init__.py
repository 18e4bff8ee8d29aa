"""A PDF's pages as words and rules."""
