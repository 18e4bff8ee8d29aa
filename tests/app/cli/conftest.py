import pytest
from click.testing import CliRunner

from app.cli.main import main


@pytest.fixture
def sandarbh(services, monkeypatch):
    """Runs a command in this process, with the models that are already loaded."""
    monkeypatch.setenv("SANDARBH_DATA", str(services.settings.data))
    monkeypatch.setattr("app.cli.terminal.Services", lambda _settings: services)

    def run(*arguments, status=0, typed=None):
        result = CliRunner().invoke(main, list(map(str, arguments)), input=typed, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run
