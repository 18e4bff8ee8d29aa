"""Commands for what the machines of one office share: its own files, the line's key, and the reading."""

import signal
from pathlib import Path

import click

from app.cli.terminal import acting, open_office, say
from index.catalogue.kept import own_files


@click.command()
@click.argument("files", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--remove", metavar="NAME", multiple=True, help="Go back to what came with Sandarbh.")
@click.option("--export", type=click.Path(file_okay=False, path_type=Path), help="Copy them to this folder.")
def customise(files: tuple[Path, ...], remove: tuple[str, ...], export: Path | None) -> None:
    """Add glossaries (*.csv), calibration.json or line.toml, and list the office's own files."""
    from app.adding.files import name_of
    from app.customising import put_own_file, remove_own_file
    from app.line.texts import OFFICE_FILE

    office = open_office()
    with office.catalogue.writing() as db:
        before = own_files(db)
        for name in remove:
            remove_own_file(db, name, acting(office))
        for file in files:
            put_own_file(db, name_of(file), file.read_bytes(), acting(office))
        own = own_files(db)
    for name, content in own.items():
        if export:
            export.mkdir(parents=True, exist_ok=True)
            (export / name).write_bytes(content)
        say(name)
    if before.get(OFFICE_FILE) != own.get(OFFICE_FILE):
        say("Restart each server, so that it takes up the line's texts.", err=True)


@click.command("adopt-line-key")
@click.confirmation_option(prompt="Farmers recorded under the old key can then get no correction. Go on?")
def adopt_line_key() -> None:
    """Make this machine's key the one for the farmers' line, when the old key is lost."""
    from app.line.key import adopt_key

    office = open_office()
    adopt_key(office, acting(office))
    say("Copy this machine's key to the other web nodes, and restart them all.")


@click.command()
@click.option(
    "--heartbeat", type=click.Path(dir_okay=False, path_type=Path), help="Touch this file while all is well."
)
def worker(heartbeat: Path | None) -> None:
    """Read the uploaded documents, beside any other workers and servers, until stopped."""
    from app.worker.process import work

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    work(open_office(), heartbeat)
