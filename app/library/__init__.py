"""From files on disk to documents that answer."""
