"""Calls this package's PowerShell functions on a target. They travel with the session, so nothing is installed."""

from functools import cache
from importlib.resources import files
from typing import Any

from pmemdash_workers.errors import HostError
from pmemdash_workers.transports.base import as_text
from pmemdash_workers.transports.powershell import PowerShellTransport, ScriptError
from pmemdash_workers.transports.ssh_connection import Login
from pmemdash_workers.transports.ssh_pool import shared

TIMEOUT_S = 90  # the first call also starts PowerShell and WMI's providers


@cache
def source(*names: str) -> str:
    return "\n".join(files(__package__).joinpath(f"{name}.ps1").read_text() for name in ("common", *names))


def call(login: Login, function: str, *, doing: str, timeout_s: float = TIMEOUT_S, **arguments: object) -> Any:
    transport = shared(PowerShellTransport, login, source("probe", "folders", "commands"))
    try:
        return transport.call(function, arguments, timeout_s=timeout_s)
    except ScriptError as error:
        raise HostError(
            "command_failed",
            f"Could not {doing}.",
            "Check that the account is an administrator, and the free space and permissions in the volume and in the "
            "host's work folder.",
            as_text(str(error).encode())[-2000:],
        ) from error
