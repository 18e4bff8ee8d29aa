"""Fetches a model once, converts it to the form that is served, and keeps the result."""

import hashlib
import logging
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from index.errors import UnavailableError

log = logging.getLogger(__name__)

# Part of every prepared folder's name. Raise it when a conversion changes what a model computes.
CONVERSION = 1
_FINGERPRINT = "fingerprint"


class ModelError(UnavailableError):
    """A model named in the settings cannot be fetched, converted or used in its role."""


@dataclass(frozen=True)
class PreparedModel:
    """A converted model in the cache."""

    folder: Path
    # A hash of the publisher's weights: the same on every machine, under any name.
    fingerprint: str


def prepare(
    name: str, role: str, cache: Path, convert: Callable[[Path, Path], None], variant: str = ""
) -> PreparedModel:
    """Returns a model from the cache, fetching and converting it first if need be.

    `name` is a hub name or a path. Once it has been prepared, nothing here uses the network. `variant` tells
    apart conversions of one model.
    """
    local = Path(name).expanduser().resolve()
    if name.startswith(("/", ".", "~")) and not local.exists():
        raise ModelError(f"The {role} {name} does not exist.")
    key = hashlib.sha256(((_state_of(local) if local.exists() else name) + variant).encode()).hexdigest()[:10]
    folder = cache / f"{role}-{Path(name).name}-{key}-{CONVERSION}"
    if not _is_whole(folder):
        cache.mkdir(parents=True, exist_ok=True)
        with FileLock(cache / "lock"):
            if not _is_whole(folder):
                log.info("Preparing the %s, %s. This is done once.", role, name)
                source = checkpoint_of(name)
                try:
                    _convert(source, folder, convert)
                except (ModelError, KeyError) as error:
                    cause = f"Its checkpoint lacks {error}." if isinstance(error, KeyError) else error
                    raise ModelError(f"{name} cannot be the {role}. {cause}") from error
    return PreparedModel(folder, (folder / _FINGERPRINT).read_text("ascii"))


def checkpoint_of(name: str) -> Path:
    """The publisher's files for a hub name or a path, downloaded if need be."""
    local = Path(name).expanduser().resolve()
    return local if local.exists() else _download(name)


def weights_fingerprint(source: Path) -> str:
    digest = hashlib.sha256()
    for file in _weights(source):
        with file.open("rb") as stream:
            digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()[:16]


def _is_whole(folder: Path) -> bool:
    """Whether a prepared folder is complete: a cleaner of caches or a power cut may have emptied it."""
    try:
        return (folder / _FINGERPRINT).exists() and all(file.stat().st_size for file in folder.iterdir())
    except FileNotFoundError:
        return False


def _state_of(local: Path) -> str:
    """A description of a local model that changes when its weights or settings are edited in place."""
    files = [*_weights(local), *sorted(local.glob("*.json")), *sorted(local.glob("*/config.json"))]
    return ascii([local, *((file.stat().st_size, file.stat().st_mtime_ns) for file in files)])


def _weights(source: Path) -> list[Path]:
    return [source] if source.is_file() else sorted(source.glob("*.safetensors"))


def _download(name: str) -> Path:
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils import httpx  # type: ignore[attr-defined]

    try:
        return Path(
            snapshot_download(
                name, allow_patterns=["*.json", "*.safetensors"], ignore_patterns=["onnx/*", "openvino/*"]
            )
        )
    except (OSError, ValueError, httpx.HTTPError) as error:
        cause = str(error).partition("\n")[0] or type(error).__name__
        raise ModelError(f"The model {name} is not on disk and could not be downloaded: {cause}") from error


def _convert(source: Path, folder: Path, convert: Callable[[Path, Path], None]) -> None:
    if not _weights(source):
        raise ModelError("It has no .safetensors weights.")
    unfinished = folder.with_name(f"{folder.name}.part")
    shutil.rmtree(unfinished, ignore_errors=True)
    unfinished.mkdir()
    convert(source, unfinished)
    (unfinished / _FINGERPRINT).write_text(weights_fingerprint(source), "ascii")
    shutil.rmtree(folder, ignore_errors=True)
    unfinished.rename(folder)
