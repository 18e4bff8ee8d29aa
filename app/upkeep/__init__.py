"""Work that a server or a worker does in the background."""
