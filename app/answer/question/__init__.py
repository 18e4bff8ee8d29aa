"""What a question says, in whichever language and script."""
