"""The base of every error whose message is written for the person using Sandarbh."""


class SandarbhError(Exception):
    """The message names the cause and, where there is one, the remedy."""


class NotFoundError(SandarbhError):
    """What was named by its id or its name does not exist."""
