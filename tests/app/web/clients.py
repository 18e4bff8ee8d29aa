"""Uses the site as a browser with no JavaScript would."""

import re
from functools import cache

from argon2 import PasswordHasher
from fastapi.testclient import TestClient
from selectolax.lexbor import LexborHTMLParser

from app.accounts.users import User, add_user
from app.office import Office
from app.worker.reading import work_through
from index.catalogue.audit import Act
from index.catalogue.tokens import Caller, issue_token

PASSWORD = "four plain words here"


@cache
def _hashed() -> str:
    """At the least cost, since nearly every test signs in."""
    return PasswordHasher(1, 8, 1).hash(PASSWORD)


def make_user(office: Office, name: str, role: str = "officer", collections: set[str] | None = None) -> None:
    with office.catalogue.writing() as db:
        user = User(name, role, collections and frozenset(collections))
        add_user(db, user, _hashed(), Act("tester", office.now()))


def csrf_of(client: TestClient) -> str:
    return re.search(r'name="csrf" value="(.*?)"', client.get("/login").text)[1]


def post(client: TestClient, path: str, files=None, **fields):
    return client.post(path, data={"csrf": csrf_of(client), **fields}, files=files)


def sign_in(client: TestClient, office: Office, name: str, role: str = "officer", collections=None):
    make_user(office, name, role, collections)
    assert post(client, "/login", name=name, password=PASSWORD, then="/account").url.path == "/account"
    return client


def nodes(response, selector: str) -> list:
    return LexborHTMLParser(response.text).css(selector)


def texts(response, selector: str) -> list[str]:
    return [" ".join(node.text().split()) for node in nodes(response, selector)]


def text(response, selector: str = "main") -> str:
    return " ".join(texts(response, selector))


def bearer(office: Office, role: str, name: str = "") -> dict[str, str]:
    with office.catalogue.writing() as db:
        return {"Authorization": f"Bearer {issue_token(db, Caller(name or role, role), office.now())}"}


def search(client: TestClient, question: str, **filters):
    return client.get("/", params={"q": question, **filters})


def reply_id(response) -> str:
    return text(response, ".reply-id code")


def work(site) -> None:
    """Does now what the reading job would do in the background."""
    work_through(site.office, site.worker.stopping)
