"""What is in force: links between documents, withdrawals, and who was told what."""
