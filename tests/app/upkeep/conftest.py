import pytest

from app.upkeep.backup.making import back_up
from app.upkeep.backup.restoring import restore


@pytest.fixture
def file(tmp_path):
    (tmp_path / "stick").mkdir()
    return tmp_path / "stick" / "library.backup"


@pytest.fixture
def elsewhere(make_services, tmp_path):
    """Another machine, with an empty SQLite catalogue."""
    return make_services(data=tmp_path / "elsewhere", database_url=None)


@pytest.fixture
def save(services, file):
    return lambda source=services: back_up(source, file)


@pytest.fixture
def force(services, file):
    return lambda target=services: restore(target, file, "asha", force=True)
