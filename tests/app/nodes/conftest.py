from contextlib import ExitStack, closing

import pytest
from fastapi.testclient import TestClient

from app.answer.desk import Desk
from app.web.server import make_app
from app.web.site import Site


@pytest.fixture
def node(make_office, tmp_path):
    """Makes a client of a web node that shares only the database, and the line's key unless told not to."""
    with ExitStack() as stack:

        def node(name, **settings):
            office = make_office(
                **{"data": tmp_path / name, "line_key_file": tmp_path / "line.key"} | settings
            )
            client = stack.enter_context(closing(TestClient(make_app(Site(office, Desk(office))))))
            client.site, client.office = client.app.state.site, office
            return client

        yield node
