"""What each caller may see."""

from sqlalchemy import Connection

from app.accounts.users import find_user, plain_name
from app.services import Services
from index.catalogue.collections import collection_sizes, public_collections
from index.catalogue.in_force import Scope
from index.catalogue.tokens import Caller


def scope_for(services: Services, caller: Caller) -> Scope:
    """What a caller may be answered from. Whatever a gateway is given may reach a farmer."""
    if caller.role == "admin":
        return Scope()
    with services.catalogue.reading() as db:
        if caller.role == "gateway":
            return Scope(collections=public_collections(db), for_farmers=True)
        # An officer's token that bears a user's name has that user's limits.
        user = find_user(db, plain_name(caller.name))
    return Scope(collections=user.collections if user else None)


def collections_in(db: Connection, scope: Scope) -> list[str]:
    return [name for name in collection_sizes(db) if scope.collections is None or name in scope.collections]
