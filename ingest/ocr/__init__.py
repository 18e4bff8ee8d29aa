"""A picture of a page as words and rules."""
