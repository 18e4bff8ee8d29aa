"""What every command shares: the services, output that is safe in a terminal, and plain errors."""

import getpass
import json
import re
from contextlib import suppress
from typing import Any

import click
from pydantic_core import to_jsonable_python
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from app.logs import start_logging
from app.services import Services
from app.settings import load_settings
from app.standing.upgrading import bring_up_to_date
from app.upkeep.backup.plan import load_plan
from index.catalogue.database import CatalogueError
from index.catalogue.documents import Document
from index.catalogue.find_document import find_document
from index.errors import NotFoundError, SandarbhError, UnavailableError

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")

ID = click.IntRange(1, 2**53)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, and nothing else.")


class Commands(click.Group):
    """Prints an error that was foreseen as one line, and exits with the code of its kind."""

    def invoke(self, context: click.Context) -> Any:
        try:
            start_logging(load_settings().log_format)
            return super().invoke(context)
        except BrokenPipeError:
            raise
        except (SandarbhError, OSError) as error:
            failure = click.ClickException(printable(str(error)))
            failure.exit_code = _kind_of(error).exit_code  # type: ignore[misc]
            raise failure from error


def _kind_of(error: SandarbhError | OSError) -> type[SandarbhError]:
    if isinstance(error, SandarbhError):
        return type(error)
    return NotFoundError if isinstance(error, FileNotFoundError) else UnavailableError


def open_services(*, may_be_new: bool = False) -> Services:
    """Opens the library. Only a command that sets one up may find that there is none yet."""
    services = Services(load_settings(), create=None if may_be_new else False)
    # Closing folds SQLite's write-ahead log into the catalogue, and nothing is tidied away at exit.
    click.get_current_context().call_on_close(services.catalogue.close)
    bring_up_to_date(services.catalogue, services.act())
    click.get_current_context().call_on_close(lambda: save_to_backup_folder(services))
    return services


def save_to_backup_folder(services: Services) -> None:
    """Journals what the command did. It has been done, so a failure here is only a warning."""
    with suppress(CatalogueError):  # The command has met the outage itself.
        with services.catalogue.reading() as db:
            if not load_plan(db):
                return
        from app.upkeep.backup.daily import save_changes

        try:
            save_changes(services)
        except (SandarbhError, OSError) as error:
            say(f"Warning: this is not yet in the backups. {error}", err=True)


def operator() -> str:
    """Who the audit record says ran a command."""
    return f"{getpass.getuser()} (command line)"


def printable(text: str) -> str:
    """The text without control characters, by which a document could send the terminal commands."""
    return _CONTROL.sub("\ufffd", text)


def say(text: str = "", *, err: bool = False) -> None:
    click.echo(printable(text), err=err)


def say_json(value: object) -> None:
    click.echo(json.dumps(to_jsonable_python(value), ensure_ascii=False, indent=2))


def progress_bar() -> Progress:
    columns = (TextColumn("{task.description}"), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    return Progress(*columns, console=Console(stderr=True), redirect_stdout=False)


def named_document(services: Services, name: str) -> Document:
    """The document with this id, file name or number."""
    with services.catalogue.reading() as db:
        return find_document(db, name)
