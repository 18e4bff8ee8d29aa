from collections.abc import Iterator
from pathlib import Path

import pytest

from app.office import Office
from app.settings import Settings


@pytest.fixture(scope="module")
def module_office(tmp_path_factory: pytest.TempPathFactory, sample_office: Office) -> Iterator[Office]:
    """An empty library that a module fills once and only asks."""
    data: Path = tmp_path_factory.mktemp("library") / "data"
    office = Office(Settings(data=data, reader="off"))
    office.embedder, office.reranker = sample_office.embedder, sample_office.reranker
    yield office
    office.catalogue.close()
