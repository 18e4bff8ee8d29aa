"""Keyed hashes and encryption, under a key that is kept out of the database."""

import base64
import hmac
import secrets
from pathlib import Path
from typing import TypeVar

from cryptography.fernet import Fernet, InvalidToken
from filelock import FileLock
from pydantic import BaseModel

from index.errors import SandarbhError

Sealed = TypeVar("Sealed", bound=BaseModel)

_HASH_BYTES = 12


class WrongKeyError(SandarbhError):
    pass


class Vault:
    def __init__(self, key_file: Path) -> None:
        key = _key(key_file)
        self._hashing = hmac.digest(key, b"hashing", "sha256")
        self._cipher = Fernet(base64.urlsafe_b64encode(hmac.digest(key, b"sealing", "sha256")))

    def hash(self, *parts: str) -> str:
        """There are few enough phone numbers to try them all against a hash that has no key."""
        return hmac.digest(self._hashing, ascii(parts).encode(), "sha256")[:_HASH_BYTES].hex()

    def seal(self, record: BaseModel) -> bytes:
        return self._cipher.encrypt(record.model_dump_json().encode())

    def open(self, sealed: bytes, kind: type[Sealed]) -> Sealed:
        try:
            return kind.model_validate_json(self._cipher.decrypt(sealed))
        except InvalidToken as error:
            raise WrongKeyError(
                "The line's records were encrypted under another key. Put back the line.key that goes with "
                "this catalogue."
            ) from error


def _key(file: Path) -> bytes:
    try:
        if not (file.exists() and file.stat().st_size):
            with FileLock(file.with_suffix(".lock")):
                file.touch(0o600)
                if not file.stat().st_size:
                    file.write_text(secrets.token_urlsafe(), "ascii")
        return file.read_bytes().strip()
    except OSError as error:
        raise SandarbhError(f"The line's key {file} cannot be used: {error.strerror}.") from error
