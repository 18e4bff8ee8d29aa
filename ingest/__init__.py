"""From a file's bytes to its pages, passages and facts."""
