"""Runs the checks that can be made from here. None depends on another having passed."""

import os
from collections.abc import Callable
from typing import Any

from pmemdash.cli.checkups import service, this_machine
from pmemdash.cli.checkups.service import Documents
from pmemdash.cli.checkups.verdicts import Result, cause, skipped
from pmemdash.embedded.instance import default_data_dir, find_instance

_OF_SERVICE = ("workers", "hosts", "machines")
_ORDER = (
    *("settings", "api", "database", "schema", "clock", "redis", "secret_key"),
    *(*_OF_SERVICE, "public_url", "data_folder", "tools"),
)


def examine() -> list[Result]:
    url, local = os.environ.get("PMEMDASH_URL", "").strip().rstrip("/"), find_instance()
    if os.environ.get("PMEMDASH_DATABASE_URL"):  # the folder is another instance's, unless `up` was given this URL
        is_up = local is not None and "PMEMDASH_DATABASE_URL" not in local.settings
    else:
        is_up = not url or (local is not None and url == local.url)
    if local and is_up:
        if "PMEMDASH_SECRET_KEY_FILE" in local.settings:  # the key that the instance itself uses
            os.environ.pop("PMEMDASH_SECRET_KEY", None)
        os.environ.update(local.settings)

    if os.environ.get("PMEMDASH_DATABASE_URL"):
        results, documents = _with_settings()
        results += [service.ask_server()[0]] if url or is_up else skipped(("api",), "PMEMDASH_URL is not set.")
    else:
        api, documents, stores = service.ask_server()
        reason = "It needs the server's settings, so run this beside the running service."
        results = [api, *stores, *skipped(("settings", "secret_key", "public_url"), reason)]

    if documents:
        results += _guarded("workers", service.check_workers, documents.status)
        results += _guarded("hosts", service.check_hosts, documents.hosts)
        results += _guarded("machines", service.check_machines, documents.queue)
    else:
        results += skipped(_OF_SERVICE, "It needs the API or the database.")

    if is_up:
        results += _guarded("data_folder", this_machine.check_data_folder, default_data_dir())
        results += _guarded("tools", this_machine.check_tools, default_data_dir())
    else:
        results += skipped(("data_folder", "tools"), "Only for `pmemdash up` on this machine.")
    return sorted(results, key=lambda result: _ORDER.index(result.check))


def _with_settings() -> tuple[list[Result], Documents | None]:
    from pmemdash.cli.checkups import stores  # slow to load, and of no use without settings

    results = _guarded("settings", stores.check_settings) + _guarded("database", stores.check_database)
    has_tables = any(result.check == "schema" and result.verdict == "ok" for result in results)
    results += _guarded("redis", stores.check_redis)
    results += _guarded("secret_key", stores.check_secret_key, has_tables)
    results += _guarded("public_url", service.check_public_url, os.environ.get("PMEMDASH_PUBLIC_URL"))
    try:
        return results, stores.read_documents() if has_tables else None
    except Exception as error:
        return [*results, _broke("workers", error)], None


def _guarded(check: str, function: Callable[..., list[Result]], *arguments: Any) -> list[Result]:
    try:
        return function(*arguments)
    except Exception as error:
        return [_broke(check, error)]


def _broke(check: str, error: Exception) -> Result:
    return Result(check, "failed", f"The check could not be made: {cause(error)}", "Mend that, then run this again.")
