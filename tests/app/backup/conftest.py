import pytest

from app.backup.making import back_up
from app.backup.restoring import restore


@pytest.fixture
def file(tmp_path):
    (tmp_path / "stick").mkdir()
    return tmp_path / "stick" / "library.backup"


@pytest.fixture
def elsewhere(make_office, tmp_path):
    """Another machine, with an empty SQLite catalogue."""
    return make_office(data=tmp_path / "elsewhere", database_url=None)


@pytest.fixture
def save(office, file):
    return lambda source=office: back_up(source, file)


@pytest.fixture
def force(office, file):
    return lambda target=office: restore(target, file, "asha", force=True)
