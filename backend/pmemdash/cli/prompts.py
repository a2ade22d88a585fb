"""Secrets and confirmations. A secret is never an argument, which `ps` and the shell's history would show."""

import getpass
import sys
from pathlib import Path

from pmemdash.cli.errors import CommandError, Refused
from pmemdash.cli.output import tell, text

STANDARD_INPUT = "-"
_MOST_CHARACTERS = 100_000


def can_ask() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def read_secret(source: str | None, what: str, *, one_line: bool = True) -> str | None:
    """From the file `source`. `-` is standard input, or a prompt where that is a terminal."""
    if source is None:
        return None
    try:
        if source != STANDARD_INPUT:
            with Path(source).expanduser().open(encoding="utf-8") as file:
                secret = file.read(_MOST_CHARACTERS)
        elif can_ask() and one_line:
            secret = getpass.getpass(text(f"Enter the {what}: ").plain)
        else:
            secret = sys.stdin.read(_MOST_CHARACTERS)
    except EOFError:
        secret = ""
    except OSError as error:
        # The path is left out: someone may have typed the secret itself in its place.
        raise CommandError("unreadable_file", f"Cannot read the file with the {what}: {error.strerror}.") from None
    except UnicodeError:
        raise CommandError("unreadable_file", f"The file with the {what} is not UTF-8 text.") from None
    secret = secret.rstrip("\r\n") if one_line else secret
    if not secret:
        raise Refused("usage", f"The {what} is empty.")
    return secret


def read_text(source: str, option: str) -> str:
    """A file that is no secret, so that an error may name it. `-` is standard input."""
    try:
        if source == STANDARD_INPUT:
            content = sys.stdin.read(_MOST_CHARACTERS + 1)
        else:
            with Path(source).expanduser().open(encoding="utf-8-sig") as file:
                content = file.read(_MOST_CHARACTERS + 1)
    except OSError as error:
        raise Refused("unreadable_file", f"{option}: cannot read {source}: {error.strerror}.") from error
    except UnicodeError as error:
        raise Refused("unreadable_file", f"{option}: {source} is not UTF-8 text.") from error
    if len(content) > _MOST_CHARACTERS:
        raise Refused("too_large", f"{option}: {source} has more than {_MOST_CHARACTERS:,} characters.")
    return content


def ask(question: str, *, instead: str) -> str:
    """`instead` says how to go on where there is nobody to ask."""
    if not can_ask():
        raise Refused("not_confirmed", f"This needs a confirmation, and there is no terminal to ask on. {instead}")
    tell(question, " ", end="")
    return sys.stdin.readline().strip()


def confirm(question: str, *, instead: str) -> None:
    """Returns only on a yes."""
    if ask(f"{question} [y/N]", instead=instead).lower() not in ("y", "yes"):
        raise Refused("not_confirmed", "That was not a yes, so it was not done.")
