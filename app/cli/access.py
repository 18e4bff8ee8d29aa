"""Commands that decide who may ask, and from what."""

from typing import get_args

import click

from app.cli.terminal import acting, open_services, operator, say
from index.catalogue.collections import set_public
from index.catalogue.tokens import Caller, Role, issue_token, revoke_token
from index.errors import SandarbhError


@click.command()
@click.argument("name")
@click.option("--role", type=click.Choice(get_args(Role)))
@click.option("--revoke", is_flag=True, help="End this name's token.")
def token(name: str, role: Role | None, revoke: bool) -> None:
    """Print a new token for NAME, in place of any that it had."""
    if bool(role) == revoke:
        raise click.UsageError("Give either --role or --revoke.")
    services = open_services()
    with services.catalogue.writing() as db:
        if role:
            said = issue_token(db, Caller(name, role), services.now(), operator())
        elif revoke_token(db, name, acting(services)):
            said = f"Revoked the token of {name}."
        else:
            raise SandarbhError(f"There is no token named {name}.")
    say(said)


@click.command()
@click.argument("name")
@click.option(
    "--public/--private", default=None, help="Gateway tokens are answered from public collections only."
)
def collection(name: str, public: bool | None) -> None:
    """Make a collection public or private."""
    if public is None:
        raise click.UsageError("Give either --public or --private.")
    services = open_services()
    with services.catalogue.writing() as db:
        set_public(db, name, public, acting(services))
    say(f"The collection {name} is {'public' if public else 'private'}.")
