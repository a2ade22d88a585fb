from pathlib import Path

import pytest

from pmemdash.embedded import folder
from pmemdash.embedded.errors import StartError
from pmemdash.embedded.instance import Instance, default_data_dir, find_instance, publish_instance


def test_the_default_folder_follows_the_environment(monkeypatch):
    monkeypatch.setenv("HOME", "/home/someone")
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    monkeypatch.delenv("PMEMDASH_DATA_DIR", raising=False)
    assert default_data_dir() == Path("/home/someone/.local/share/pmemdash")
    monkeypatch.setenv("XDG_DATA_HOME", "/data")
    assert default_data_dir() == Path("/data/pmemdash")
    monkeypatch.setenv("PMEMDASH_DATA_DIR", "~/lab")
    assert default_data_dir() == Path("/home/someone/lab")


@pytest.mark.parametrize("damage", ["", "[]", '{"url": "http://127.0.0.1:1"}'])
def test_an_instance_is_found_only_while_its_record_is_whole(tmp_path, damage):
    assert find_instance(tmp_path) is None
    instance = Instance("http://127.0.0.1:1", "token")
    publish_instance(tmp_path, instance)
    assert find_instance(tmp_path) == instance
    (tmp_path / "instance.json").write_text(damage)
    assert find_instance(tmp_path) is None


def test_a_lost_key_is_not_replaced_in_silence(tmp_path):
    (tmp_path / "postgres").mkdir()

    with pytest.raises(StartError, match=r"secret\.key is missing"):
        folder.secret_key_file(tmp_path)

    assert not (tmp_path / "secret.key").exists()


def test_a_file_is_refused_as_the_data_folder(tmp_path):
    (tmp_path / "file").touch()

    with pytest.raises(StartError, match="Choose another with --data-dir"), folder.locked(tmp_path / "file"):
        pass


def test_a_link_in_the_place_of_the_ram_folder_is_neither_used_nor_emptied(tmp_path, monkeypatch):
    monkeypatch.setattr(folder, "RAM_ROOT", tmp_path)
    precious = tmp_path / "precious"
    precious.mkdir(mode=0o700)
    (precious / "file").touch()
    folder.ram_dir_path(tmp_path).symlink_to(precious)

    with folder.ram_dir(tmp_path) as path:
        assert path is None

    assert (precious / "file").exists()
