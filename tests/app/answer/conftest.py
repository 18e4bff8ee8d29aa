from collections.abc import Iterator
from pathlib import Path

import pytest

from app.services import Services
from app.settings import Settings


@pytest.fixture(scope="module")
def module_office(tmp_path_factory: pytest.TempPathFactory, sample_services: Services) -> Iterator[Services]:
    """An empty library that a module fills once and only asks."""
    data: Path = tmp_path_factory.mktemp("library") / "data"
    services = Services(Settings(data=data, reader="off"))
    services.embedder, services.reranker = sample_services.embedder, sample_services.reranker
    yield services
    services.catalogue.close()
