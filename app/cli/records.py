"""Commands that show who was told what, and who changed what."""

from collections.abc import Sequence
from pathlib import Path
from zoneinfo import ZoneInfo

import click

from app.answer.log import load_reply
from app.cli.terminal import ID, json_option, open_services, say, say_json
from app.settings import load_settings
from app.standing.link_decisions import find_link
from app.standing.recipients import Recipient, recipients_of_link
from app.standing.targets import Target
from app.standing.withdrawal_reports import affected_by_withdrawal, preview
from app.upkeep.audit_export import audit_csv
from index.catalogue.audit import audit_entries
from index.catalogue.find_document import find_document


@click.command()
@click.argument("reply_id", metavar="ID")
@json_option
def reply(reply_id: str, as_json: bool) -> None:
    """Show a reply exactly as it was sent."""
    with open_services().catalogue.reading() as db:
        logged = load_reply(db, reply_id).as_json()
    if as_json:
        say_json(logged)
        return
    say(f"{_summary_of(logged, load_settings().time_zone)}\n{logged.message or logged.status}")
    for quote in logged.quotes:
        if quote.get("purged"):
            say("\nA quote from a document that has since been purged.")
        else:
            say(
                f"\n“{quote['text']}”\n  {quote['file']}, page {quote['page']}, passage {quote['passage_id']}"
            )


@click.command()
@click.argument("document", required=False)
@click.option("--withdrawal", type=ID, help="An id from `sandarbh withdrawals`.")
@click.option("--link", type=ID, help="An id from `sandarbh links`.")
@json_option
def told(document: str | None, withdrawal: int | None, link: int | None, as_json: bool) -> None:
    """List the replies that quoted a document, or the text that a withdrawal or a link affects."""
    if sum(map(bool, (document, withdrawal, link))) != 1:
        raise click.UsageError("Give one of DOCUMENT, --withdrawal and --link.")
    with open_services().catalogue.reading() as db:
        if link:
            replies = recipients_of_link(db, find_link(db, link))
        elif withdrawal:
            replies = affected_by_withdrawal(db, withdrawal).told
        else:
            replies = preview(db, Target(find_document(db, document or "").id)).told
    if as_json:
        say_json(replies)
    else:
        show_recipients(replies)


@click.command()
@click.option(
    "--csv", "csv_file", type=click.Path(dir_okay=False, path_type=Path), help="Write it to this file."
)
@json_option
def audit(csv_file: Path | None, as_json: bool) -> None:
    """Show who added, changed, withdrew or reinstated what, when and why."""
    services = open_services()
    with services.catalogue.reading() as db:
        entries = audit_entries(db)
    if csv_file:
        csv_file.write_bytes(audit_csv(entries, services.settings.time_zone))
        say(f"Wrote {len(entries)} entries to {csv_file}.", err=True)
    if as_json:
        say_json(entries)
    elif not csv_file:
        for entry in entries:
            when = f"{entry.at.astimezone(services.settings.time_zone):%Y-%m-%d %H:%M}"
            line = f"{when}  {entry.by}: {entry.action}: {entry.subject}  {entry.why}"
            say(" ".join(line.splitlines()).rstrip())


def show_recipients(replies: Sequence[Recipient]) -> None:
    say(f"Replies that quoted it: {len(replies)}.")
    time_zone = load_settings().time_zone
    for sent in replies:
        say(f"  {_summary_of(sent, time_zone)}")


def _summary_of(sent: Recipient, time_zone: ZoneInfo) -> str:
    when = sent.made_at.astimezone(time_zone)
    return f"{sent.id}  {when:%Y-%m-%d %H:%M}  {sent.asker}  {' '.join(sent.question.split())}"
