"""Hosts that hang hold up only their own work."""

import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from pmemdash_workers.errors import HostUnreachable
from pmemdash_workers.pool import SeatedPool
from pmemdash_workers.transports import ssh_connection
from pmemdash_workers.transports.contact import expect_contact
from pmemdash_workers.transports.ssh import SshTransport
from testing.waiting import eventually


@pytest.fixture
def pool():
    seated = SeatedPool(2)
    seated.start()
    seated.answer = threading.Event()
    yield seated
    seated.answer.set()
    seated.stop()


def apply(pool, task):
    done = threading.Event()
    pool.apply_async(task, (), {}, callback=lambda _: done.set())
    return done


def test_tasks_that_wait_for_hosts_leave_the_seats_to_others(pool):
    def hang():
        expect_contact()
        pool.answer.wait()

    hung = [apply(pool, hang) for _ in range(5)]

    assert apply(pool, lambda: None).wait(10)
    eventually(lambda: pool.num_processes == 2 + len(hung))
    pool.answer.set()
    eventually(lambda: pool.num_processes == 2 and all(each.is_set() for each in hung))


def test_other_tasks_keep_their_seats(pool):
    for _ in range(2):
        apply(pool, pool.answer.wait)

    third = apply(pool, lambda: None)

    assert not third.wait(0.6)
    pool.answer.set()
    assert third.wait(10)


def test_those_in_line_for_a_silent_host_share_one_timeout(monkeypatch):
    monkeypatch.setattr(ssh_connection, "CONNECT_TIMEOUT_S", 1)
    with socket.create_server(("127.0.0.1", 0)) as silent, ThreadPoolExecutor(8) as threads:
        transport = SshTransport(ssh_connection.Login(*silent.getsockname(), "nobody", None))

        errors = [each.exception() for each in [threads.submit(transport.run, ["true"], timeout_s=1) for _ in range(8)]]

        assert all(isinstance(error, HostUnreachable) and "no answer in 1 s" in error.message for error in errors)
        silent.setblocking(False)
        silent.accept()[0].close()
        with pytest.raises(BlockingIOError):
            silent.accept()
