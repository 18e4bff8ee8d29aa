"""The files by which an office adds its own terms, calibration and texts. The catalogue keeps them."""

from sqlalchemy import Connection

from app.line import texts
from index.catalogue.audit import Act, record
from index.catalogue.named_values import OWN, load_value, save_value
from index.errors import NotFoundError, SandarbhError
from index.language import glossary
from index.search import calibration


def add_office_file(db: Connection, name: str, content: bytes, act: Act) -> None:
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
    save_value(db, OWN + name, content)
    record(db, act, "own file added", name)


def remove_office_file(db: Connection, name: str, act: Act) -> None:
    name = name.lower()
    if load_value(db, OWN + name) is None:
        raise NotFoundError(f"The office has no file named {name}.")
    save_value(db, OWN + name, None)
    record(db, act, "own file removed", name)
