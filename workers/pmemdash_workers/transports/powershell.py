"""Functions called in a PowerShell that stays open on a target, since starting one takes a second of CPU.

Both directions carry lines of base64, which no code page or login shell can change. The first line sent defines the
functions. Every later one is JSON, so arguments are never read as script.
"""

import base64
import json
from collections.abc import Mapping
from typing import Any

from pmemdash_workers.errors import AccessDenied
from pmemdash_workers.transports.base import as_text
from pmemdash_workers.transports.ssh_connection import Connection, Login
from pmemdash_workers.transports.ssh_pool import ShellPool

_BLOCK_BYTES = 2**18
_ANSWER = b"pmemdash-answer:"  # a profile or a banner may print other lines
_SERVE = """
$ErrorActionPreference = 'Stop'
$ProgressPreference = 'SilentlyContinue'
$requests = [IO.StreamReader]::new([Console]::OpenStandardInput())
$answers = [IO.StreamWriter]::new([Console]::OpenStandardOutput())
function Read-Line($line) { [Text.Encoding]::UTF8.GetString([Convert]::FromBase64String($line)) }
function Send-Answer($answer) {
  $bytes = [Text.Encoding]::UTF8.GetBytes((ConvertTo-Json $answer -Depth 8 -Compress))
  $answers.WriteLine('pmemdash-answer:' + [Convert]::ToBase64String($bytes))
  $answers.Flush()
}
. ([scriptblock]::Create((Read-Line $requests.ReadLine())))
Send-Answer @{}
while ($line = $requests.ReadLine()) {
  try {
    $request = ConvertFrom-Json (Read-Line $line)
    Send-Answer @{ value = & $request.function $request.arguments }
  } catch { Send-Answer @{ error = $_.Exception.GetBaseException().Message } }
}
"""


class ScriptError(Exception):
    """The function threw. The text is PowerShell's own."""


def command_line_options(script: str) -> str:
    """They mean the same to cmd.exe and to PowerShell. Without the input format, PowerShell may read stdin itself."""
    encoded = base64.b64encode(script.encode("utf-16-le")).decode()
    return f"-NoProfile -NonInteractive -InputFormat None -EncodedCommand {encoded}"


class _Session:
    """Its methods block: call them under the connection's deadline."""

    def __init__(self, connection: Connection, functions: str) -> None:
        self._channel = connection.ssh.open_session()
        self._channel.exec_command(f"powershell {command_line_options(_SERVE)}")
        self._received = bytearray()
        try:
            self.ask(functions)
        except (EOFError, OSError) as error:
            said = as_text(bytes(self._received) + self._channel.makefile_stderr("rb").read())
            if self._channel.recv_exit_status() == -1 or not connection.is_open():
                raise
            raise AccessDenied(
                "no_powershell",
                f"{connection.login.username} gets no PowerShell on {connection.login.place}.",
                "Check that the target runs Windows, and that the account may run Windows PowerShell 5.1 in full "
                "language mode.",
                said.strip()[-2000:],
            ) from error

    def is_open(self) -> bool:
        return not (self._channel.closed or self._channel.eof_received)

    def ask(self, text: str) -> Any:
        self._channel.sendall(base64.b64encode(text.encode()) + b"\n")
        while (start := self._received.find(_ANSWER)) < 0 or (end := self._received.find(b"\n", start)) < 0:
            if not (block := self._channel.recv(_BLOCK_BYTES)):
                raise EOFError("the connection was cut")
            self._received += block
        line = self._received[start + len(_ANSWER) : end]
        del self._received[: end + 1]
        return json.loads(base64.b64decode(line))


class PowerShellTransport(ShellPool[_Session]):
    def __init__(self, login: Login, functions: str) -> None:
        """`functions` is a script that defines them. Each takes one object, and returns one or nothing."""
        super().__init__(login)
        self._functions = functions

    def call(self, function: str, arguments: Mapping[str, object], *, timeout_s: float) -> Any:
        """Raises HostUnreachable when the answer does not come in time; the function may then have run or not."""
        request = json.dumps({"function": function, "arguments": arguments})
        with self._borrow(timeout_s) as session:
            answer = session.ask(request)
        if "error" in answer:
            raise ScriptError(answer["error"])
        return answer["value"]

    def _open_shell(self, connection: Connection) -> _Session:
        return _Session(connection, self._functions)
