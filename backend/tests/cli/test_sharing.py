import pytest

from testing.texts import HOSTILE

pytestmark = pytest.mark.slow


def test_a_host_is_reserved_shown_and_released(cli, local):
    made = cli.json("host", "reserve", "local", "--from=2031-03-14T10:00+01:00", "--until=4h", f"--note={HOSTILE}")
    assert (made["starts_at"], made["ends_at"]) == ("2031-03-14T09:00:00Z", "2031-03-14T13:00:00Z")
    assert f"until 2031-03-14 13:00 UTC: {HOSTILE}" in cli("queue").words
    assert cli.json("host", "release", "local")["id"] == made["id"]


def test_a_channels_address_comes_from_a_file(cli):
    (cli.folder / "address").write_text("json://127.0.0.1:9/SECRET\n")
    made = cli.json("channel", "add", "team", "--address-file=address", "--event=run_failed")
    assert (made["events"], made["masked_address"]) == (["run_failed"], "json://127.0.0.1/•••")
