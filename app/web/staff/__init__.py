"""The pages for everyone who is signed in."""
