"""The whole service on one machine: the order in which its parts start and stop."""

import gc
import os
import socket
import sys
from contextlib import ExitStack, suppress
from importlib import import_module
from pathlib import Path

from pmemdash.embedded import api, folder
from pmemdash.embedded.errors import StartError
from pmemdash.embedded.files import private_dir
from pmemdash.embedded.instance import Instance, publish_instance, withdraw_instance
from pmemdash.embedded.postgres import postgres
from pmemdash.embedded.processes import Child, Program, Supervisor
from pmemdash.embedded.progress import Progress
from pmemdash.embedded.redis import redis
from pmemdash.embedded.signals import Interrupted, StopSignals
from pmemdash.embedded.sockets import socket_dir
from pmemdash.embedded.stopping import kill_marked
from pmemdash.embedded.tools import BENCHMARK_TOOLS, Tools
from pmemdash.embedded.watch import watch

CANCEL_TIMEOUT_S = 20
_WORKERS = {
    "worker": ["--site", "default", "--site", "local"],
    "ingest": [],
    "scheduler": [],
}
# The children are forks, so each finds loaded what came before it.
_WORKERS_MODULES = ("pmemdash_workers.serving", "pmemdash_workers.scheduler")


def serve(data_dir: Path, port: int, progress: Progress) -> None:
    """Run until a signal arrives. Raises StartError. Either way, nothing that it started is left."""
    with StopSignals() as signals, suppress(Interrupted), ExitStack() as cleanup:
        cleanup.enter_context(folder.locked(data_dir))
        supervisor = cleanup.enter_context(Supervisor(data_dir, signals.checkpoint))
        if supervisor.stop_leftovers():
            progress.note("Stopped the processes that an earlier start left behind.")
        listener = cleanup.enter_context(api.listen(port))
        _Stack(data_dir, listener, supervisor, signals, progress, cleanup).start()
        watch(supervisor, progress.warn)
    progress.note("Stopped.")


class _Stack:
    """Each step puts its own undoing on `cleanup`, so a stop at any moment unwinds just what was done."""

    def __init__(
        self,
        data_dir: Path,
        listener: socket.socket,
        supervisor: Supervisor,
        signals: StopSignals,
        progress: Progress,
        cleanup: ExitStack,
    ) -> None:
        self.data_dir = data_dir
        self.listener = listener
        self.supervisor = supervisor
        self.signals = signals
        self.progress = progress
        self.cleanup = cleanup
        self.tools = Tools(supervisor, progress.note)
        self.port: int = listener.getsockname()[1]
        self.url = f"http://{api.HOST}:{self.port}"
        self.settings: dict[str, str] = {}
        # The benchmarks of `local` detach from the worker but inherit its TMPDIR, which is how a stop finds them.
        self.worker_tmp = str(private_dir(data_dir / "worker-tmp"))

    def start(self) -> None:
        self._start_stores()
        path = self._benchmark_path()
        with self.progress.step("Loading pmemdash"):
            self._load("pmemdash.bootstrap")
        with self.progress.step("Preparing the database"):
            token, admin_link = self._prepare_database()
        children = self._start_application(path, token)  # outside the step, whose spinner is a thread
        with self.progress.step("Starting the workers and the API"):
            self.supervisor.wait_until(api.readiness_probe(self.port), children, timeout_s=120)
        self.progress.welcome(self.url, admin_link, str(self.data_dir))

    def _load(self, *modules: str) -> None:
        gc.disable()  # all that an import makes lives on
        try:
            for module in modules:
                self.signals.checkpoint()
                import_module(module)
        finally:
            gc.freeze()
            gc.enable()

    def _start_stores(self) -> None:
        """Fill in the settings that the user left open, starting a server where no URL was given."""
        if not _configured("PUBLIC_URL"):
            self.settings["PMEMDASH_PUBLIC_URL"] = self.url
        if _configured("SECRET_KEY_FILE"):  # the children run in another folder
            self.settings["PMEMDASH_SECRET_KEY_FILE"] = str(Path(os.environ["PMEMDASH_SECRET_KEY_FILE"]).absolute())
        elif not _configured("SECRET_KEY"):
            self.settings["PMEMDASH_SECRET_KEY_FILE"] = str(folder.secret_key_file(self.data_dir))
        sockets = self.cleanup.enter_context(socket_dir(self.data_dir))
        if not _configured("DATABASE_URL"):
            with self.progress.step("Starting PostgreSQL"):
                server = postgres(self.supervisor, self.tools, self.data_dir, sockets, durable=True)
                self.settings["PMEMDASH_DATABASE_URL"] = self.cleanup.enter_context(server)
        if not _configured("REDIS_URL"):
            with self.progress.step("Starting Redis"):
                server = redis(self.supervisor, self.tools, sockets)
                self.settings["PMEMDASH_REDIS_URL"] = self.cleanup.enter_context(server)
        os.environ.update(self.settings)

    def _benchmark_path(self) -> str:
        path = [os.environ.get("PATH", os.defpath)]
        for package, programs in BENCHMARK_TOOLS.items():
            try:
                if found := self.tools.benchmark_dir(package, *programs):
                    path.insert(0, str(found))
            except StartError as error:  # uploads and remote hosts work without them
                self.progress.warn(f"The target local lacks {package}. {error}")
        return os.pathsep.join(path)

    def _prepare_database(self) -> tuple[str, str | None]:
        from alembic.util import CommandError
        from pydantic import ValidationError
        from sqlalchemy.exc import DBAPIError

        from pmemdash import bootstrap
        from pmemdash.core.revisions import OtherSchema
        from pmemdash.core.settings import describe_wrong_settings

        ram_dir = self.cleanup.enter_context(folder.ram_dir(self.data_dir))
        if ram_dir is None:
            self.progress.warn(
                f"The target local has no volume ram: cannot make a private folder in {folder.RAM_ROOT}."
            )
        disk_dir, work_dir = private_dir(self.data_dir / "scratch"), private_dir(self.data_dir / "work")
        try:
            with self.signals.interruptible():
                self.signals.checkpoint()
                bootstrap.migrate()
                bootstrap.register_local(disk_dir=disk_dir, ram_dir=ram_dir, work_dir=work_dir)
                return bootstrap.issue_local_token(), bootstrap.first_admin_link()
        except ValidationError as error:
            raise StartError(describe_wrong_settings(error)) from error
        except DBAPIError as error:
            advice = "Check PMEMDASH_DATABASE_URL."
            if "PMEMDASH_DATABASE_URL" in self.settings:
                advice = f"See {self.supervisor.children['postgres'].log.path}"
            raise StartError(f"Cannot prepare the database: {error.orig}\n{advice}") from error
        except OtherSchema as error:
            raise StartError(error.detail) from error
        except CommandError as error:
            raise StartError(f"Cannot migrate the database: {error}.") from error

    def _start_application(self, path: str, token: str) -> list[Child]:
        env = os.environ | {"PATH": path, "PYTHONUNBUFFERED": "1"}
        # Before anything can answer /readyz, so that whoever waits for that finds the token.
        publish_instance(self.data_dir, Instance(self.url, token, self.settings))
        self.cleanup.callback(withdraw_instance, self.data_dir)
        self.cleanup.callback(self._stop_application)

        fd = self.listener.fileno()
        children = [self.supervisor.start(_python("api", [api.__name__, str(fd)], env, pass_fds=(fd,)))]
        self._load(*_WORKERS_MODULES)  # while the API builds its routes
        for kind, options in _WORKERS.items():
            own_env = env | {"TMPDIR": self.worker_tmp} if kind == "worker" else env
            children.append(self.supervisor.start(_python(kind, ["pmemdash_workers", kind, *options], own_env)))
        return children

    def _stop_application(self) -> None:
        with self.progress.step("Stopping"):
            self.supervisor.stop("api")
            self.listener.close()
            self._cancel_local_runs()
            self.supervisor.stop(*_WORKERS)
            kill_marked("TMPDIR", self.worker_tmp)

    def _cancel_local_runs(self) -> None:
        from pmemdash import bootstrap

        worker = self.supervisor.children.get("worker")
        timeout_s = CANCEL_TIMEOUT_S if worker and not worker.has_exited() else 0
        try:
            with self.signals.interruptible():
                finished = bootstrap.cancel_local_runs(timeout_s)
        except Interrupted:
            finished = False
        except Exception as error:  # the database may be the reason for this stop
            reason = str(error).partition("\n")[0]
            self.progress.warn(f"Cannot cancel the runs on local: {reason}")
            return
        if not finished:
            self.progress.warn("Some runs on local had not wound up. They are stopped now; the next start clears up.")


def _python(name: str, arguments: list[str], env: dict[str, str], pass_fds: tuple[int, ...] = ()) -> Program:
    from pmemdash import bootstrap

    if _configured("RELOAD"):  # a fork would run the code as it was when `up` began
        return Program(name, [sys.executable, "-m", *arguments], env, pass_fds=pass_fds)
    return Program(name, arguments, env, pass_fds=pass_fds, before_start=bootstrap.disconnect, forked=True)


def _configured(name: str) -> bool:
    return bool(os.environ.get(f"PMEMDASH_{name}"))
