"""The services that carry messages to and from phones."""
