"""From a question to a quote or a refusal."""
