"""The farmers' line: one conversation, with thin gateways around it."""
