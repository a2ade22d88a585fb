"""Runs virsh and other commands on the host, one or many to a round trip."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from pmemdash_workers.errors import HostError
from pmemdash_workers.transports.base import Transport, as_text, quote

_TIMEOUT_S = 120
_EXTRA_S_PER_COMMAND = 2
_COMMANDS_PER_VIRSH = 200  # they share one argument, which Linux limits to 128 KiB
_VIRSH = ("env", "LC_ALL=C", "virsh", "--quiet", "--connect", "qemu:///system")
_PRELUDE = "PATH=$PATH:/usr/local/bin:/usr/local/sbin:/usr/sbin:/sbin LC_ALL=C; export PATH LC_ALL"

Key = TypeVar("Key")


def virsh(*args: str) -> tuple[str, ...]:
    """Give a name as --option=NAME, so that it is never taken for an option."""
    return (*_VIRSH, *args)


def libvirt_error(doing: str, said: str) -> HostError:
    words = "; ".join(line.removeprefix("error: ") for line in said.splitlines() if line.strip())[-2000:]
    if "failed to connect to the hypervisor" in said:
        advice = "Start libvirt there, and add the SSH user to the libvirt group or turn on sudo for this host."
        return HostError("libvirt_unreachable", f"libvirt does not answer on the host: {words}", advice)
    if said.startswith("env:"):
        return HostError("tool_missing", "virsh is not installed on the host.", "Install libvirt's client tools.", said)
    return HostError("libvirt_failed", f"Could not {doing}: {words}", "The host's /var/log/libvirt may say more.")


@dataclass(frozen=True)
class Answer:
    ok: bool
    output: str
    errors: str

    @property
    def text(self) -> str:
        """Empty if the command failed."""
        return self.output.strip() if self.ok else ""

    def require(self, doing: str) -> str:
        if not self.ok:
            raise libvirt_error(doing, self.errors)
        return self.text


@dataclass(frozen=True)
class HostShell:
    transport: Transport

    def ask(self, argv: Sequence[str], stdin: bytes = b"") -> Answer:
        completed = self.transport.run(argv, stdin=stdin, timeout_s=_TIMEOUT_S)
        return Answer(completed.status == 0, as_text(completed.stdout), completed.stderr.strip())

    def virsh(self, *args: str, doing: str, stdin: bytes = b"") -> str:
        return self.ask(virsh(*args), stdin).require(doing)

    def ask_all(self, commands: Mapping[Key, Sequence[str]]) -> dict[Key, Answer]:
        """One virsh runs many commands, as starting it costs far more than a question does."""
        for_virsh = {key: argv[len(_VIRSH) :] for key, argv in commands.items() if argv[: len(_VIRSH)] == _VIRSH}
        others = {key: argv for key, argv in commands.items() if key not in for_virsh}
        answers = dict(zip(others, self._ask_shell(list(others.values())), strict=True)) if others else {}
        keys = list(for_virsh)
        for first in range(0, len(keys), _COMMANDS_PER_VIRSH):
            some = keys[first : first + _COMMANDS_PER_VIRSH]
            answers.update(zip(some, self._ask_virsh([for_virsh[key] for key in some]), strict=True))
        return answers

    def _ask_virsh(self, commands: Sequence[Sequence[str]]) -> list[Answer]:
        end = secrets.token_hex(16)
        # virsh reads quotes as a shell does. It gives no status for each command, but one that fails says so.
        script = "".join(f"{quote(words)}; echo {end}; echo --err {end}; " for words in commands)
        completed = self.transport.run(virsh(script), timeout_s=_TIMEOUT_S + _EXTRA_S_PER_COMMAND * len(commands))
        outputs, errors = as_text(completed.stdout).split(end), completed.stderr.split(f"error: {end}")
        if min(len(outputs), len(errors)) <= len(commands):
            raise libvirt_error("ask libvirt", errors[-1].strip())
        pairs = zip(outputs[: len(commands)], errors, strict=False)
        return [Answer("error:" not in said, output, said.strip()) for output, said in pairs]

    def _ask_shell(self, commands: Sequence[Sequence[str]]) -> list[Answer]:
        end = secrets.token_hex(16)
        lines = [f"{quote(argv)} </dev/null; printf '{end}%03d' $?; printf {end} >&2" for argv in commands]
        script = "\n".join(("{", _PRELUDE, *lines, "}\n"))
        completed = self.transport.run(("sh", "-s"), stdin=script.encode(), timeout_s=_TIMEOUT_S)
        pieces, errors = f"000{as_text(completed.stdout)}".split(end), completed.stderr.split(end)
        if len(pieces) <= len(commands):
            raise HostError("command_failed", "The host's shell ended early.", "Try again.", errors[-1][-2000:])
        return [
            Answer(pieces[index + 1].startswith("000"), pieces[index][3:], errors[index].strip())
            for index in range(len(commands))
        ]


def fields(text: str, separator: str = ":") -> dict[str, str]:
    pairs = (line.partition(separator) for line in text.splitlines())
    return {key.strip(): value.strip() for key, _, value in pairs}
