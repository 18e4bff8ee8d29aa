"""The line's routes: for gateways, for the public and for staff."""
