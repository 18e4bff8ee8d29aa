"""Looking after an installation: backups, the office's own files, and the worker."""
