from contextlib import ExitStack, closing

import pytest
from fastapi.testclient import TestClient

from app.answer.service import AnswerService
from app.web.server import make_app
from app.web.site import Site


@pytest.fixture
def node(make_services, tmp_path):
    """Makes a client of a web node that shares only the database, and the line's key unless told not to."""
    with ExitStack() as stack:

        def node(name, **settings):
            services = make_services(
                **{"data": tmp_path / name, "line_key_file": tmp_path / "line.key"} | settings
            )
            client = stack.enter_context(
                closing(TestClient(make_app(Site(services, AnswerService(services)))))
            )
            client.site, client.services = client.app.state.site, services
            return client

        yield node
