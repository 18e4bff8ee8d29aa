"""Adding and changing users. A password is hashed before the transaction, since that is slow by design."""

from app.accounts.letterhead import Letterhead, save_letterhead
from app.accounts.users import User, add_user, change_user, has_administrator, hash_password, set_password
from app.services import Services
from app.translating import N_
from index.errors import InvalidRequestError


def needs_first_administrator(services: Services) -> bool:
    with services.catalogue.reading() as db:
        return not has_administrator(db)


def create_first_administrator(services: Services, name: str, password: str, letterhead: Letterhead) -> None:
    hashed = hash_password(password)
    with services.acting(name) as (db, act):
        if has_administrator(db):
            raise InvalidRequestError(N_("This link is wrong, or has been used."))
        add_user(db, User(name, "admin"), hashed, act)
        save_letterhead(db, letterhead)


def create_user(services: Services, user: User, password: str, by: str) -> None:
    hashed = hash_password(password)
    with services.acting(by) as (db, act):
        add_user(db, user, hashed, act)


def update_user(services: Services, name: str, by: str, *, rights: User | None, password: str | None) -> None:
    """Changes whichever is given of a user's rights and password."""
    hashed = None if password is None else hash_password(password)
    with services.acting(by) as (db, act):
        if rights:
            change_user(db, rights, act)
        if hashed:
            set_password(db, name, hashed, act)
