"""The errors whose messages are written for the person using Sandarbh. Each kind says whose fault it is."""


class SandarbhError(Exception):
    """Catch this, but raise one of the three below. The message names the cause and any remedy."""

    http_status: int
    exit_code: int


class InvalidRequestError(SandarbhError):
    """The caller asked for something that cannot be done, and asking again will not help."""

    http_status, exit_code = 422, 2


class NotFoundError(SandarbhError):
    """What was named by its id or its name does not exist."""

    http_status, exit_code = 404, 3


class UnavailableError(SandarbhError):
    """The request was sound, but the machine, its set-up or a service that it needs is at fault."""

    http_status, exit_code = 503, 1
