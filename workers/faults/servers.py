"""PostgreSQL and Redis, which a fault may stop, kill and start again."""

import ctypes
import errno
import os
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress

import psutil
import psycopg
from psycopg.rows import dict_row
from redis import Redis

from pmemdash.embedded.postgres import postgres
from pmemdash.embedded.redis import redis
from workers.faults.fault import NotRun

_CLONE_NEWNS = 0x20000  # linux/sched.h
_DISK_BYTES = 2**31  # a limit: a tmpfs takes only the memory that its files need


class Server:
    name: str

    def __init__(self, supervisor, tools, sockets):
        self.supervisor, self.tools, self.sockets = supervisor, tools, sockets
        self.running = ExitStack()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self):
        self.running.close()

    def signal(self, number):
        main = psutil.Process(self.supervisor.children[self.name].id.pid)
        for process in [main, *main.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                process.send_signal(number)

    def crash(self):
        self.signal(signal.SIGKILL)
        self.stop()


class Broker(Server):
    name = "redis"

    def start(self):
        self.url = self.running.enter_context(redis(self.supervisor, self.tools, self.sockets))

    def client(self):
        return Redis(unix_socket_path=self.url.removeprefix("redis+socket://"))


class Database(Server):
    """Where the user may mount, its files are on a tmpfs that can be filled.

    A mount namespace belongs to a thread and its children. So one thread mounts the disk and starts the server, nobody
    else sees the mount, and it ends with them.
    """

    name = "postgres"

    def __init__(self, supervisor, tools, sockets, folder):
        super().__init__(supervisor, tools, sockets)
        self.folder = folder
        folder.mkdir()
        self.keeper = ThreadPoolExecutor(1)
        self.why_no_disk = self._inside(self._mount_disk)

    def __exit__(self, *_):
        self.stop()
        self.keeper.shutdown()

    def start(self):
        server = postgres(self.supervisor, self.tools, self.folder, self.sockets, durable=True)
        self.url = self._inside(lambda: self.running.enter_context(server))

    def connect(self):
        return psycopg.connect(self.url, autocommit=True, row_factory=dict_row, application_name="harness")

    def rows(self, query, *parameters):
        with self.connect() as connection:
            cursor = connection.execute(query, parameters or None)
            return cursor.fetchall() if cursor.description else []

    def has_panicked(self):
        return "PANIC" in self.supervisor.children[self.name].log.path.read_text()

    @contextmanager
    def full_disk(self):
        if self.why_no_disk:
            raise NotRun(f"the database has no disk of its own: {self.why_no_disk}")
        self._inside(self._fill)
        try:
            yield
        finally:
            self._inside(self._make_room)

    def _inside(self, work):
        return self.keeper.submit(work).result()

    def _mount(self, *arguments):
        subprocess.run(["mount", *arguments], check=True, capture_output=True, text=True)

    def _mount_disk(self):
        if ctypes.CDLL(None, use_errno=True).unshare(_CLONE_NEWNS):
            return f"a mount namespace needs root ({os.strerror(ctypes.get_errno())})"
        try:
            self._mount("--make-rprivate", "/")
            self._mount("-t", "tmpfs", "-o", f"size={_DISK_BYTES},mode=755", "tmpfs", self.folder)
        except subprocess.CalledProcessError as error:
            return error.stderr.strip()
        return None

    def _fill(self):
        self._mount("-o", f"remount,size={psutil.disk_usage(str(self.folder)).used + 2**25}", self.folder)
        try:
            with (self.folder / "filler").open("wb", buffering=0) as filler:
                while True:
                    filler.write(bytes(2**16))
        except OSError as error:
            if error.errno != errno.ENOSPC:
                raise

    def _make_room(self):
        self._mount("-o", f"remount,size={_DISK_BYTES}", self.folder)
        (self.folder / "filler").unlink()
