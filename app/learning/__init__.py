"""What staff say of the answers, and what the office learns from it."""
