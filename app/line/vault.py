"""Keyed hashes and encryption, under a key that is kept out of the database."""

import base64
import hmac
from typing import TypeVar

from cryptography.fernet import Fernet, InvalidToken
from pydantic import BaseModel

from index.errors import UnavailableError

Sealed = TypeVar("Sealed", bound=BaseModel)

_HASH_BYTES = 12


class WrongKeyError(UnavailableError):
    pass


class Vault:
    def __init__(self, key: bytes) -> None:
        # Why it must not be used, if it must not.
        self.fault = ""
        self._hashing = hmac.digest(key, b"hashing", "sha256")
        self._cipher = Fernet(base64.urlsafe_b64encode(hmac.digest(key, b"sealing", "sha256")))

    def hash(self, *parts: str) -> str:
        """A keyed hash. There are few enough phone numbers to try them all against a hash that has no key."""
        self._check()
        return hmac.digest(self._hashing, ascii(parts).encode(), "sha256")[:_HASH_BYTES].hex()

    def seal(self, record: BaseModel) -> bytes:
        self._check()
        return self._cipher.encrypt(record.model_dump_json().encode())

    def open(self, sealed: bytes, kind: type[Sealed]) -> Sealed:
        try:
            return kind.model_validate_json(self._cipher.decrypt(sealed))
        except InvalidToken as error:
            raise WrongKeyError(
                "The line's records were encrypted under another key. Put back the line.key that goes with "
                "this catalogue."
            ) from error

    def _check(self) -> None:
        if self.fault:
            raise WrongKeyError(self.fault)
