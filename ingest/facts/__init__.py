"""A document's title, numbers, dates and addressees."""
