"""One lab for a whole test session. Tests that use it are marked `lab`, and run only with `-m lab`."""

import os
import subprocess

import pytest

from workers.lab import state


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    for item in items:
        if "lab_hosts" in getattr(item, "fixturenames", ()):
            item.add_marker("lab")
    marked = [item for item in items if item.get_closest_marker("lab")]
    for item in marked:
        item.add_marker(pytest.mark.timeout(900))  # the first may have to build the guest image
    if marked and "lab" not in config.option.markexpr:
        config.hook.pytest_deselected(items=marked)
        items[:] = [item for item in items if item not in marked]


@pytest.fixture(scope="session")
def lab_hosts():
    """Its hosts are up, with no guest running. Nothing is registered."""
    from workers.lab import commands  # slow to load, and most sessions have no use for it

    name = f"test-{os.getpid()}"
    commands.start(name, owner_pid=os.getpid())
    yield state.load(name)
    commands.stop(name)


def ssh(lab, where, command):
    """The output of a shell command on a host, given by name, or in a guest, given by address."""
    done = subprocess.run(["ssh", "-F", lab.ssh_config, where, command], input="", capture_output=True, text=True)
    assert done.returncode == 0, f"{command} on {where}: {done.stderr}"
    return done.stdout
