"""Commands that withdraw and reinstate documents, pages, passages and products."""

from collections.abc import Callable
from typing import Any, get_args

import click
from sqlalchemy import Connection

from app.cli.records import show_recipients
from app.cli.terminal import ID, acting, json_option, open_services, say, say_json
from app.standing import withdrawing
from app.standing.withdrawing import Affected, ListedWithdrawal, Target
from index.catalogue.find_document import find_document
from index.catalogue.withdrawals import WithdrawalState

_SHOWN_OF_A_PASSAGE = 160


def _target_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option("--crop", help="Only the product's use on this crop."),
        click.option("--product", help="A product in any script, in place of DOCUMENT."),
        click.option("--passage", "passage_id", type=ID, help="Only this passage: see `sandarbh passages`."),
        click.option("--page", type=ID, help="Only this page of the file."),
        click.argument("document", required=False),
    ):
        command = option(command)
    return command


@click.command()
@_target_options
@click.option("--reason", help="Told to whoever asks for what was withdrawn.")
@click.option("--preview", is_flag=True, help="Show what would go and who was told it, and change nothing.")
@json_option
def withdraw(document: str | None, reason: str | None, preview: bool, as_json: bool, **part: Any) -> None:
    """Stop a document, a page, a passage or a product from answering, at once.

    DOCUMENT is an id, a file name or a number.
    """
    if reason is None and not preview:
        raise click.UsageError("Missing option '--reason'.")
    services, made = open_services(), None
    with services.catalogue.reading() if preview else services.catalogue.writing() as db:
        target = _target(db, document, part)
        if not preview:
            made = withdrawing.withdraw(db, target, reason or "", acting(services))
    with services.catalogue.reading() as db:
        reach = withdrawing.affected_by_withdrawal(db, made.id) if made else withdrawing.preview(db, target)
    if as_json:
        say_json({"withdrawal": made, **dict(reach)})
        return
    say(
        f"Withdrawn: {_name(made)} (withdrawal {made.id})." if made else "Nothing has changed. This would go:"
    )
    _show_reach(reach)


@click.command()
@_target_options
@click.option("--withdrawal", type=ID, help="One withdrawal, by its id in `sandarbh withdrawals`.")
@click.option("--reason", default="", help="For the audit record.")
def reinstate(document: str | None, withdrawal: int | None, reason: str, **part: Any) -> None:
    """Undo a withdrawal, named as it was when it was made."""
    services = open_services()
    with services.catalogue.writing() as db:
        if withdrawal and (document or any(part.values())):
            raise click.UsageError("Give --withdrawal alone.")
        if withdrawal:
            said = f"Reinstated: {_name(withdrawing.lift(db, withdrawal, reason, acting(services)))}."
        else:
            target = _target(db, document, part)
            lifted = withdrawing.reinstate_target(db, target, reason, acting(services))
            only = f" ({target.kind} {number})" if (number := target.page or target.passage_id) else ""
            said = f"{'Reinstated' if lifted else 'Was not withdrawn'}: {target.use or document}{only}."
    say(said)


@click.command()
@click.option("--state", type=click.Choice(get_args(WithdrawalState)), default="holding", show_default=True)
@json_option
def withdrawals(state: WithdrawalState, as_json: bool) -> None:
    """List withdrawals. Those that ban lists propose are under --state proposed."""
    services = open_services()
    with services.catalogue.reading() as db:
        listed = withdrawing.list_withdrawals(db, state, services.today())
    if as_json:
        say_json(listed)
        return
    for row in listed:
        why = f"{row.file}: {row.entry}" if state == "proposed" else f"{row.reason} ({row.made_by})"
        say(f"{row.id:>5}  {_name(row)}  {why}")


@click.command()
@click.argument("withdrawal", type=ID)
@click.option("--confirm/--dismiss", default=None, help="With neither, only show what the ban reaches.")
@click.option("--reason", default="", help="Told to whoever asks about the product, if it is confirmed.")
def ban(withdrawal: int, confirm: bool | None, reason: str) -> None:
    """Decide a withdrawal that a ban list proposes."""
    services = open_services()
    if confirm is not None:
        with services.catalogue.writing() as db:
            decided = withdrawing.decide_ban(db, withdrawal, confirm, reason, acting(services))
        say(f"{'Withdrawn' if confirm else 'Dismissed'}: {_name(decided)}.")
    if confirm is not False:
        with services.catalogue.reading() as db:
            _show_reach(withdrawing.affected_by_withdrawal(db, withdrawal))


def _target(db: Connection, document: str | None, part: dict[str, Any]) -> Target:
    if document is None and part["product"] is None:
        raise click.UsageError("Give a DOCUMENT or --product.")
    return Target(None if document is None else find_document(db, document).id, **part)


def _name(withdrawal: ListedWithdrawal) -> str:
    if withdrawal.kind == "product":
        return withdrawal.part
    return ", ".join(filter(None, (withdrawal.file, withdrawal.part)))


def _show_reach(reach: Affected) -> None:
    for file in reach.files:
        say(f"  {file}")
    for passage in reach.passages:
        text = " ".join(f"{passage.band} {passage.text}".split())
        say(f"  {passage.file}, page {passage.page}: {text[:_SHOWN_OF_A_PASSAGE]}")
    if not reach.files:
        say(f"Passages: {len(reach.passages)}.")
    show_recipients(reach.told)
