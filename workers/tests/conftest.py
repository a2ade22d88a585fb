import pytest

from testing.hosts import ready_host


@pytest.fixture
def lab(workers, client, sshd, tmp_path):
    """The host `lab`: a real sshd, trusted and checked."""
    return ready_host(client, sshd, tmp_path)


@pytest.fixture
def leftovers(tmp_path):
    """What runs have left in the volume and the work folder."""
    return lambda: [*(tmp_path / "volume").iterdir(), *(tmp_path / "work").glob("runs/*")]
