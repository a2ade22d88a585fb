import pytest

pytestmark = pytest.mark.slow


def test_a_study_is_created_with_notes_and_renamed(cli):
    (cli.folder / "notes.md").write_text("# Why\n\nUnder 10 µs.\n", encoding="utf-8")
    created = cli.json("study", "create", "first", "--notes=notes.md")

    renamed = cli.json("study", "edit", "first", "--name=second")

    assert (renamed["id"], renamed["name"], renamed["notes"]) == (created["id"], "second", "# Why\n\nUnder 10 µs.\n")
    assert "name_taken" in str(cli.json("study", "create", "second", status=2))
