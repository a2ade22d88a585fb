import pytest

from pmemdash_workers.windows.system import Windows
from testing.windows.machine import WindowsMachine, login_to


@pytest.fixture(scope="session")
def _windows(tmp_path_factory):
    root = tmp_path_factory.mktemp("windows")
    machine = WindowsMachine(root)
    with machine.sshd(root / "sshd") as server:
        yield machine, server


@pytest.fixture
def machine(_windows):
    _windows[0].reset()
    return _windows[0]


@pytest.fixture
def windows_sshd(_windows, machine):
    return _windows[1]


@pytest.fixture
def windows(windows_sshd):
    return Windows(login_to(windows_sshd))
