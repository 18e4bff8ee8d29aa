import pytest
from click.testing import CliRunner

from app.cli.main import main


@pytest.fixture
def sandarbh(office, monkeypatch):
    """Runs a command in this process, with the models that are already loaded."""
    monkeypatch.setenv("SANDARBH_DATA", str(office.settings.data))
    monkeypatch.setattr("app.cli.terminal.Office", lambda _settings: office)

    def run(*arguments, status=0, typed=None):
        result = CliRunner().invoke(main, list(map(str, arguments)), input=typed, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run
