import shutil
from datetime import date

import pytest

from app.answer.service import AnswerService
from app.line.line import FarmersLine
from app.services import Services
from app.settings import Settings
from index.catalogue.audit import Act
from index.catalogue.collections import set_public
from tests.app.line.phones import Carrier, Clock, row
from tests.library import add_document

ROWS = (
    row("Zentrofos 25% EC", "Cotton", "Pink bollworm", "175", "700", "500", "21"),
    row("Zentrofos 25% EC", "Cotton", "Aphids", "100", "400", "500", "21"),
    row("Zentrofos 25% EC", "Soybean", "Aphids", "150", "600", "450", "30"),
    row("Mavolidrin 10% SC", "Cotton", "Aphids", "30", "300", "500", "14"),
    row("Korvathrin 5% EC", "Cotton", "Aphids", "11", "220", "500", "9"),
    row("Delquinate 20% SL", "Cotton", "Aphids", "26", "130", "500", "12"),
    row("Mavolidrin 10% SC", "Onion", "Thrips", "20", "287", "400", "7", unchecked=("287",)),
)


@pytest.fixture(scope="session")
def line_data(tmp_path_factory, models):
    services = Services(Settings(data=tmp_path_factory.mktemp("line") / "data", reader="off"))
    services.embedder = models.embedder
    facts = {"title": "Approved uses", "numbers": ("KAC/PP/2026/04",), "date": date(2026, 6, 9)}
    add_document(services, "uses.pdf", *ROWS, collection="farming", **facts)
    add_document(services, "trial.pdf", row("Secrothion 40% EC", "Wheat", "Aphids", "80", "919", "500", "40"))
    with services.catalogue.writing() as db:
        set_public(db, "farming", True, Act("admin", services.now()))
    services.indexes.current()
    services.catalogue.close()
    return services.settings.data


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def make_line(tmp_path, line_data, make_services, clock):
    shutil.copytree(line_data, tmp_path / "data")

    def make(**settings) -> FarmersLine:
        services = make_services(clock, **settings)
        return FarmersLine(services, AnswerService(services))

    return make


@pytest.fixture
def line(make_line):
    return make_line()


@pytest.fixture
def carrier(line):
    line.gateways["sms"] = Carrier()
    return line.gateways["sms"]
