"""A stand-in for hammerdbcli. tclsh runs the script for real, against strict commands and a made-up database."""

import shlex
from pathlib import Path

from pmemdash.workloads.hammerdb.tcl import Value, word

RAMP_TPM, TPM, NOPM = 6_000, 120_000, 54_000
PASSWORD, ADMIN_PASSWORD = "Us3r_secret#1", "Adm1n_secret#2"


def install(folder: Path, **world: Value) -> Path:
    """The program, in `folder`. It notes each build and test in the file `calls` there.

    A minute of HammerDB's lasts `ticks` samples. Each is stamped as a second, and takes `tick_ms`. The database has
    `tables`, `procedures` and `warehouses`; `files` are SQL Server's. `fails` is `build`, `run` or `start`.
    """
    folder.mkdir(parents=True, exist_ok=True)
    state: dict[str, Value] = {"ticks": 3, "tick_ms": 1, "fails": "", "files": [], "lacks": "", "has_database": 1}
    state |= {"tables": 0, "procedures": 0, "warehouses": 0, "passwords": [PASSWORD, ADMIN_PASSWORD]}
    state |= {"ramp_tpm": RAMP_TPM, "tpm": TPM, "nopm": NOPM, **world}
    (folder / "world.tcl").write_text("".join(f"set world({key}) {word(value)}\n" for key, value in state.items()))
    program = folder / "hammerdbcli"
    program.write_text(f'#!/bin/sh\nexec tclsh {shlex.quote(str(Path(__file__).with_name("cli.tcl")))} "$@"\n')
    program.chmod(0o755)
    return program


def calls(program: Path) -> list[str]:
    noted = program.with_name("calls")
    return noted.read_text().splitlines() if noted.exists() else []
