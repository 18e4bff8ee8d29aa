"""Pages, message texts and styles."""
