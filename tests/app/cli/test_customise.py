TERMS = "english,marathi,hindi,romanised\nquillon,खुंटाळे,,\n".encode("utf-8-sig")


def test_own_files_are_added_together_or_not_at_all_exported_and_removed(sandarbh, tmp_path):
    for name, content in {
        "Ours.CSV": TERMS,
        "line.toml": b"",
        "calibration.json": b"{}",
        "a.xlsx": b"",
    }.items():
        (tmp_path / name).write_bytes(content)
    for faulty, cause in (("calibration.json", "not a calibration"), ("a.xlsx", "not a glossary")):
        assert cause in sandarbh("customise", tmp_path / "Ours.CSV", tmp_path / faulty, status=2).stderr
    assert sandarbh("customise").stdout == ""
    added = sandarbh("customise", tmp_path / "Ours.CSV", tmp_path / "line.toml", "--export", tmp_path / "out")
    assert (added.stdout, "Restart" in added.stderr) == ("line.toml\nours.csv\n", True)
    assert (tmp_path / "out" / "ours.csv").read_bytes() == TERMS
    assert sandarbh("customise", "--remove", "Ours.CSV").stdout == "line.toml\n"
    assert "no file named" in sandarbh("customise", "--remove", "ours.csv", status=3).stderr
