from tests.app.standing.circulars import RULES, states, withdraw
from tests.library import add_document


def test_backup_and_restore_say_what_they_did(services, sandarbh, tmp_path):
    file, rules = tmp_path / "library.backup", add_document(services, "rules.pdf", *RULES)
    assert "Backed up 1 documents" in sandarbh("backup", file).output
    withdraw(services, rules)
    add_document(services, "late.pdf", "Lockers are let by the year.")
    assert "give --force" in sandarbh("restore", file, status=2).output
    said = sandarbh("restore", file, "--force").output
    assert "1 withdrawals, 0 purges" in said
    assert "no longer answering: late.pdf" in said
    assert states(services) == ["withdrawn"]


def test_a_damaged_catalogue_is_never_backed_up_and_restoring_says_what_to_do(services, sandarbh, tmp_path):
    file, catalogue = tmp_path / "library.backup", services.settings.data / "catalogue.sqlite"
    add_document(services, "rules.pdf", *RULES)
    sandarbh("backup", file)
    good = file.read_bytes()
    services.catalogue.close()
    content = catalogue.read_bytes()
    catalogue.write_bytes(content[:8192].ljust(len(content), b"\xff"))
    assert "The catalogue cannot be used" in sandarbh("backup", file, status=1).output
    assert file.read_bytes() == good
    assert "move catalogue.sqlite* out of" in sandarbh("restore", file, "--force", status=1).output
    services.catalogue.close()
    for damaged in services.settings.data.glob("catalogue.sqlite*"):
        damaged.unlink()
    del services.catalogue
    sandarbh("restore", file)
    assert states(services) == ["in_force"]
