import re
from pathlib import Path

import pytest

from app.cli.main import main as sandarbh
from app.settings import Settings
from eval.cli import main as sandarbh_eval

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
MANUAL = "\n".join(page.read_text("utf-8") for page in PAGES)


def test_the_manual_names_every_setting_and_no_other() -> None:
    named = {name.lower() for name in re.findall(r"SANDARBH_([A-Z_]+[A-Z])", MANUAL)}
    assert named == set(Settings.model_fields)


def test_the_manual_names_every_command() -> None:
    commands = [f"sandarbh {name}" for name in sandarbh.commands]
    commands += [f"sandarbh-eval {name}" for name in sandarbh_eval.commands]
    assert [command for command in commands if command not in MANUAL] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page: Path) -> None:
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in {re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings}
