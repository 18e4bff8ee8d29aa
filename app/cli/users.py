"""Adding a user, or letting one back in, without the site."""

from dataclasses import replace
from typing import get_args

import click

from app.accounts import users
from app.cli.terminal import acting, open_services, say


@click.command()
@click.argument("name")
@click.option(
    "--role", type=click.Choice(get_args(users.UserRole)), help="A new user is an officer unless told."
)
@click.option(
    "--collection", "limit", multiple=True, help="Limit an officer to this collection. May be repeated."
)
def user(name: str, role: users.UserRole | None, limit: tuple[str, ...]) -> None:
    """Add the user NAME, or reset their password. The password is asked for."""
    services, name = open_services(), users.plain_name(name)
    hashed = users.hash_password(
        click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True)
    )
    with services.catalogue.writing() as db:
        known = users.find_user(db, name)
        wanted = known or users.User(name, "officer")
        kept = None if role == "admin" else wanted.collections
        wanted = replace(wanted, role=role or wanted.role, collections=frozenset(limit) or kept, active=True)
        if known is None:
            users.add_user(db, wanted, hashed, acting(services))
        else:
            if wanted != known:
                users.change_user(db, wanted, acting(services))
            users.set_password(db, name, hashed, acting(services))
    say(f"The password of {name} has been reset." if known else f"Added {name} as {wanted.role}.")
