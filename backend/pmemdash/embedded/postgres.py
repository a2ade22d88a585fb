"""A PostgreSQL cluster in FOLDER/postgres, reached through a socket in a private folder.

PostgreSQL refuses to run as root, so root hands the cluster to an unprivileged user. That user may be unable to enter
the folders above it (/root, say). The server therefore inherits its folders as open descriptors and names them
/proc/self/fd/N, which passes over their parents and loosens nothing.
"""

import os
import pwd
import shutil
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from pmemdash.embedded.errors import StartError
from pmemdash.embedded.files import private_dir, sync_dir
from pmemdash.embedded.processes import Program, Supervisor
from pmemdash.embedded.sockets import open_dir
from pmemdash.embedded.tools import Tools

NAME = "pmemdash"  # of the role and of the database
_ENV = {"PATH": os.defpath, "LC_ALL": "C", "TZ": "UTC"}  # none of the user's PG* variables
_SETTINGS = {
    "listen_addresses": "",
    "port": "5432",
    "unix_socket_permissions": "0700",
    # systemd empties a user's /dev/shm at logout, and a container's is small.
    "dynamic_shared_memory_type": "mmap",
    "jit": "off",  # compiling a search of all runs takes longer than it saves
}
_THROW_AWAY_SETTINGS = {"fsync": "off", "synchronous_commit": "off", "full_page_writes": "off"}


def cluster_major(folder: Path) -> int | None:
    """The major version that wrote the data, which is the only one that can read it. None if there are no data."""
    cluster = folder / "postgres"
    if not cluster.exists():
        return None
    try:
        return int((cluster / "PG_VERSION").read_text())
    except (FileNotFoundError, ValueError) as error:
        raise StartError(
            f"{cluster} is not a whole PostgreSQL cluster: PG_VERSION is missing or damaged. "
            "Restore the folder from a backup, or choose another with --data-dir."
        ) from error


@contextmanager
def postgres(supervisor: Supervisor, tools: Tools, folder: Path, sockets: Path, *, durable: bool) -> Iterator[str]:
    """Run the server, and give the URL of its database."""
    cluster = folder / "postgres"
    binaries = tools.postgres_dir(cluster_major(folder))
    user = _unprivileged_user(cluster)
    if not cluster.exists():
        _create_cluster(supervisor, binaries, cluster, user, durable)
    own_sockets = private_dir(sockets / "pg")
    _hand_over(cluster, user)
    _hand_over(own_sockets, user)

    with open_dir(cluster) as cluster_fd, open_dir(own_sockets) as sockets_fd:
        settings = _SETTINGS | ({} if durable else _THROW_AWAY_SETTINGS)
        settings["unix_socket_directories"] = f"/proc/self/fd/{sockets_fd}"
        options = [f"--{key}={value}" for key, value in settings.items()]
        program = Program(
            "postgres",
            [binaries / "postgres", "-D", f"/proc/self/fd/{cluster_fd}", *options],
            env=_ENV,
            user=user,
            pass_fds=(cluster_fd, sockets_fd),
            stop_signal=signal.SIGINT,  # "fast" shutdown; SIGTERM would wait for every client to leave
            stop_timeout_s=60,
            before_start=lambda: _release_stale_locks(cluster, own_sockets),
        )
        try:
            _start(supervisor, program, cluster)
            yield f"postgresql://{NAME}@/{NAME}?host={own_sockets}&port={_SETTINGS['port']}"
        finally:
            supervisor.stop(program.name)


def _start(supervisor: Supervisor, program: Program, cluster: Path) -> None:
    deadline = time.monotonic() + 30
    while True:
        child = supervisor.start(program)
        try:
            supervisor.wait_until(lambda: _is_ready(cluster, child.id.pid), [child], timeout_s=600)  # noqa: B023
            return
        except StartError as error:
            # The backends of a killed server leave when they finish their query, and no new one starts before that.
            if "is still in use" not in str(error) or time.monotonic() > deadline:
                raise
        supervisor.pause(0.5)


def _is_ready(cluster: Path, pid: int) -> bool:
    """What `pg_ctl -w` looks at: the first line of the lock file is the pid, and the eighth is the state."""
    lines = _lock_lines(cluster)
    return len(lines) >= 8 and lines[0] == str(pid) and lines[7].strip() == "ready"


def _lock_lines(cluster: Path) -> list[str]:
    try:
        return (cluster / "postmaster.pid").read_text(errors="replace").splitlines()
    except FileNotFoundError:
        return []


def _release_stale_locks(cluster: Path, own_sockets: Path) -> None:
    """PostgreSQL takes any process with the old pid, even a zombie or a stranger after a reboot, for a live server."""
    lines = _lock_lines(cluster)
    with suppress(psutil.NoSuchProcess, ValueError, IndexError):
        holder = psutil.Process(int(lines[0]))
        is_server = holder.name() in ("postgres", "postmaster") and holder.status() != psutil.STATUS_ZOMBIE
        if is_server and holder.create_time() < int(lines[2]) + 60:
            return
    (own_sockets / f".s.PGSQL.{_SETTINGS['port']}.lock").unlink(missing_ok=True)
    if lines:
        # It disregards its parent's pid. Deleting the file would also drop its check for surviving backends.
        with open(
            cluster / "postmaster.pid", "w", opener=lambda path, flags: os.open(path, flags | os.O_NOFOLLOW)
        ) as f:
            f.write("\n".join([str(os.getpid()), *lines[1:], ""]))
    else:
        (cluster / "postmaster.pid").unlink(missing_ok=True)  # a crash can leave it empty, which stops the server


def _create_cluster(
    supervisor: Supervisor, binaries: Path, cluster: Path, user: pwd.struct_passwd | None, durable: bool
) -> None:
    """Build it under another name, so that an interrupted first start leaves nothing that looks like data."""
    draft = cluster.with_name("postgres.unfinished")
    shutil.rmtree(draft, ignore_errors=True)
    _hand_over(private_dir(draft), user)
    with open_dir(draft) as fd:
        data = f"/proc/self/fd/{fd}"
        options = [
            "--username",
            NAME,
            "--auth-local=trust",
            "--auth-host=reject",
            "--encoding=UTF8",
            "--locale=C.UTF-8",
        ]
        options += ["--data-checksums"] if durable else ["--no-sync"]
        script = f'"$0/initdb" -D {data} "$@" && echo CREATE DATABASE {NAME} | "$0/postgres" --single -D {data}'
        script += f" {'' if durable else '-F'} -c exit_on_error=on -c dynamic_shared_memory_type=mmap postgres"
        supervisor.run(Program("initdb", ["/bin/sh", "-c", script, binaries, *options], _ENV, user, pass_fds=(fd,)))
    draft.rename(cluster)
    sync_dir(cluster.parent)


def _unprivileged_user(cluster: Path) -> pwd.struct_passwd | None:
    if os.geteuid() != 0:
        return None
    if cluster.exists() and cluster.stat().st_uid != 0:
        with suppress(KeyError):
            return pwd.getpwuid(cluster.stat().st_uid)
    for name in ("postgres", "nobody"):
        with suppress(KeyError):
            return pwd.getpwnam(name)
    raise StartError("PostgreSQL cannot run as root, and there is no user postgres or nobody. Start as another user.")


def _hand_over(path: Path, user: pwd.struct_passwd | None) -> None:
    if user and path.stat().st_uid != user.pw_uid:
        for entry in [*path.rglob("*"), path.resolve()]:
            os.chown(entry, user.pw_uid, user.pw_gid, follow_symlinks=False)
    path.chmod(0o700)
