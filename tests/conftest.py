"""Offices for tests. The models are real, and are loaded once for the whole run."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
from hypothesis import settings

from app.adding.batch import add_files
from app.answer.desk import Desk
from app.office import Office
from app.settings import Settings
from tests.library import SAMPLE
from tests.postgres import Postgres, running_postgres

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

# A developer's own settings must not steer the tests, or put test files in a real library.
for name in [name for name in os.environ if name.startswith("SANDARBH_") and name != "SANDARBH_MODELS"]:
    del os.environ[name]


@pytest.fixture(scope="session")
def sample_office(tmp_path_factory: pytest.TempPathFactory) -> Office:
    """The sample library. Tests that change it take `sample_copy` instead."""
    office = Office(Settings(data=tmp_path_factory.mktemp("sample") / "data", reader="off"))
    assert not add_files(office, sorted(SAMPLE.iterdir()), "main").failed
    return office


@pytest.fixture(scope="session")
def sample_desk(sample_office: Office) -> Desk:
    return Desk(sample_office)


@pytest.fixture(scope="session")
def postgres() -> Iterator[Postgres]:
    with running_postgres() as server:
        yield server


@pytest.fixture
def database(request: pytest.FixtureRequest) -> str | None:
    """An empty PostgreSQL database for a test marked as in tests/postgres.py, and otherwise None: SQLite."""
    if getattr(request, "param", "sqlite") == "sqlite":
        return None
    return request.getfixturevalue("postgres").empty_catalogue()


@pytest.fixture
def make_office(
    tmp_path: Path, sample_office: Office, database: str | None
) -> Iterator[Callable[..., Office]]:
    """Opens the test's data folder, with the language model off unless the settings given say otherwise."""
    with ExitStack() as stack:

        def make(clock: Callable | None = None, **given: object) -> Office:
            usual = {"data": tmp_path / "data", "database_url": database, "reader": "off"}
            office = Office(Settings(**usual | given))
            office.now = clock or office.now
            for model in {"embedder", "reranker"} - given.keys():
                setattr(office, model, getattr(sample_office, model))
            stack.enter_context(closing(office.catalogue))
            return office

        yield make


@pytest.fixture
def office(make_office: Callable[..., Office]) -> Office:
    """An empty library."""
    return make_office()


@pytest.fixture
def sample_copy(tmp_path: Path, sample_office: Office, make_office: Callable[..., Office]) -> Office:
    sample_office.catalogue.close()  # Folds the write-ahead log into the file being copied.
    shutil.copytree(sample_office.settings.data, tmp_path / "data")
    return make_office()
