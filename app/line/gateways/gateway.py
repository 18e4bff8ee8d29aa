"""What the outbox needs of a gateway."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Protocol

from pydantic import SecretStr

from app.line.message import Message
from app.settings import Settings
from index.errors import UnavailableError

TIMEOUT_SECONDS = 15


class GatewayError(UnavailableError):
    """A send failed, and may work later. Staff see the message, so it holds no address and no secret."""


class RefusedError(GatewayError):
    """The gateway refused the message, and trying again will not help."""


@dataclass(frozen=True)
class OutgoingMessage:
    address: str
    message: Message
    # Opens the message on the public page, and names it in a delivery report.
    token: str
    # Since the person last wrote.
    silence: timedelta


class Gateway(Protocol):
    def send(self, sending: OutgoingMessage) -> str:
        """Sends a message, and returns the id under which the gateway will report on it."""


def required(settings: Settings, gateway: str, *names: str) -> list[str] | None:
    """The values of a gateway's settings, or None if it has none. Half of them is a mistake."""
    given = {f"{gateway}_{name}": getattr(settings, f"{gateway}_{name}") for name in names}
    missing = [f"SANDARBH_{name.upper()}" for name, value in given.items() if not value]
    if len(missing) == len(names):
        return None
    if missing:
        raise UnavailableError(f"The {gateway} gateway also needs {', '.join(missing)}.")
    return [v.get_secret_value() if isinstance(v, SecretStr) else str(v) for v in given.values()]
