"""The office's own name and emblem."""

import io
from collections.abc import Mapping
from dataclasses import dataclass
from typing import IO

from PIL import Image, ImageOps
from sqlalchemy import Connection, delete, insert, select

from app.services import Services
from app.translating import LANGUAGES, N_
from index.catalogue.audit import record
from index.catalogue.schema import letterhead
from index.errors import InvalidRequestError

_EMBLEM = "emblem"
_EMBLEM_PIXELS = (192, 192)


@dataclass(frozen=True)
class Letterhead:
    names: Mapping[str, str]
    emblem: bytes | None

    def name_in(self, language: str) -> str:
        return self.names.get(language) or next(iter(self.names.values()), "")


def load_letterhead(db: Connection) -> Letterhead:
    stored = {row.name: row.value for row in db.execute(select(letterhead))}
    return Letterhead(
        {code: stored[code].decode() for code in LANGUAGES if code in stored}, stored.get(_EMBLEM)
    )


def save_letterhead(db: Connection, given: Letterhead) -> None:
    values = {code: name.strip().encode() for code, name in given.names.items()} | {_EMBLEM: given.emblem}
    db.execute(delete(letterhead))
    if rows := [{"name": name, "value": value} for name, value in values.items() if value]:
        db.execute(insert(letterhead), rows)


def change_letterhead(services: Services, given: Letterhead, by: str, *, remove_emblem: bool) -> None:
    """Saves the names, and the emblem if one is given."""
    with services.acting(by) as (db, act):
        present = None if remove_emblem else load_letterhead(db).emblem
        save_letterhead(db, Letterhead(given.names, given.emblem or present))
        record(db, act, "letterhead changed", ", ".join(filter(None, given.names.values())))


def emblem_from(upload: IO[bytes]) -> bytes:
    """An uploaded picture as a small PNG. It is drawn afresh, so that nothing but pixels is ever served."""
    try:
        with Image.open(upload, formats=("PNG", "JPEG")) as picture:
            picture.thumbnail(_EMBLEM_PIXELS)
            png = io.BytesIO()
            ImageOps.exif_transpose(picture).convert("RGBA").save(png, "PNG")
    except (OSError, Image.DecompressionBombError) as error:
        raise InvalidRequestError(N_("The emblem must be a PNG or JPEG picture.")) from error
    return png.getvalue()
