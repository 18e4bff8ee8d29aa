"""Commands that show and change what is in force."""

import click

from app.cli.terminal import json_option, open_office, operator, say, say_json
from app.listing import list_documents
from index.catalogue import withdrawals
from index.catalogue.naming import find_document
from index.catalogue.standing import Scope


@click.command("list")
@json_option
def list_(as_json: bool) -> None:
    """List the documents and their standing."""
    listed = list_documents(open_office(), Scope())
    if as_json:
        say_json(listed)
        return
    for row in listed:
        why = f" by {row.replaced_by}" if row.replaced_by else f" ({row.reason})" if row.reason else ""
        say(
            f"{row.id:>5}  {row.date or 'undated'!s:10}  {row.file}  {row.number or '-'}  {row.standing}{why}"
        )


@click.command()
@click.argument("document")
@click.option("--reason", required=True, help="Told to whoever asks for the document.")
def withdraw(document: str, reason: str) -> None:
    """Stop a document from answering, at once. DOCUMENT is an id, a file name or a number."""
    office = open_office()
    with office.catalogue.writing() as db:
        found = find_document(db, document)
        withdrawals.withdraw(db, found.id, reason, operator(), office.now())
    say(f"Withdrawn: {found.file} (id {found.id}).")


@click.command()
@click.argument("document")
def reinstate(document: str) -> None:
    """Undo a document's withdrawal."""
    office = open_office()
    with office.catalogue.writing() as db:
        found = find_document(db, document)
        lifted = withdrawals.reinstate(db, found.id, operator(), office.now())
    say(f"{'Reinstated' if lifted else 'Was not withdrawn'}: {found.file} (id {found.id}).")
