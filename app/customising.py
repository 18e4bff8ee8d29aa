"""The files by which an office adds its own terms, calibration and texts. The catalogue keeps them."""

from sqlalchemy import Connection

from app.line import texts
from index.catalogue.audit import Act, record
from index.catalogue.kept import OWN, keep, load_kept
from index.errors import NotFoundError, SandarbhError
from index.language import glossary
from index.search import calibration


def put_own_file(db: Connection, name: str, content: bytes, act: Act) -> None:
    """In place of any of that name. A faulty one is refused here, before it can stop a node."""
    name = name.lower()
    if name.endswith(glossary.SUFFIX):
        list(glossary.entries_in({name: content}))
    elif name == calibration.FILE_NAME:
        calibration.read_calibration(content)
    elif name == texts.OFFICE_FILE:
        texts.Texts(content)
    else:
        raise SandarbhError(
            f"{name} is not a glossary (*{glossary.SUFFIX}), {calibration.FILE_NAME} or {texts.OFFICE_FILE}."
        )
    keep(db, OWN + name, content)
    record(db, act, "own file added", name)


def remove_own_file(db: Connection, name: str, act: Act) -> None:
    name = name.lower()
    if load_kept(db, OWN + name) is None:
        raise NotFoundError(f"The office has no file named {name}.")
    keep(db, OWN + name, None)
    record(db, act, "own file removed", name)
