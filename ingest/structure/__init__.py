"""Lines as headings and paragraphs, and those as passages."""
