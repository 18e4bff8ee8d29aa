"""A dose is looked up, never guessed."""
