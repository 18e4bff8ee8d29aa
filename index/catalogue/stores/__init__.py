"""The two databases that a catalogue can be kept in, and all that differs between them."""
