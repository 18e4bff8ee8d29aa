from collections.abc import Iterator
from pathlib import Path

import pytest

from app.services import Services
from app.settings import Settings
from tests.shortcuts import Models


@pytest.fixture(scope="module")
def module_services(tmp_path_factory: pytest.TempPathFactory, models: Models) -> Iterator[Services]:
    """An empty library that a module fills once and only asks."""
    data: Path = tmp_path_factory.mktemp("library") / "data"
    services = Services(Settings(data=data, reader="off"))
    services.embedder, services.reranker = models.embedder, models.reranker
    yield services
    services.catalogue.close()
