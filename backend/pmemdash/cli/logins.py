"""SSH logins from arguments, and their secrets from files."""

import re
from typing import Annotated

import typer

from pmemdash.cli.errors import Refused
from pmemdash.cli.output import Document
from pmemdash.cli.prompts import STANDARD_INPUT, can_ask, read_secret

LOGIN_FORM = "USER@ADDRESS[:PORT]"
_PLACE = r"(?:\[(?P<ipv6>[^\]]+)\]|(?P<address>[^:@]+))(?::(?P<port>[0-9]{1,5}))?"
_SECRETS = "Secrets (FILE may be - for standard input or a prompt)"

SecretFile = str | None


def secret(help: str) -> object:
    return typer.Option(metavar="FILE", help=help, rich_help_panel=_SECRETS)


GuestUser = Annotated[str | None, typer.Option("--guest-user", metavar="USER", help="The SSH login inside guests.")]
GuestPort = Annotated[int | None, typer.Option("--guest-port", metavar="PORT", help="Its port, if not 22.")]
GuestSudo = Annotated[bool, typer.Option("--guest-sudo", help="Run every command in guests as root through sudo.")]
GuestKeyFile = Annotated[SecretFile, secret("The guest login's private key.")]
GuestPassphraseFile = Annotated[SecretFile, secret("That key's passphrase.")]
GuestPasswordFile = Annotated[SecretFile, secret("The guest login's password.")]
GuestSudoPasswordFile = Annotated[SecretFile, secret("sudo's password in guests, if it is not the login's.")]
Jump = Annotated[str | None, typer.Option("--jump", metavar="LOGIN", help=f"A jump host, as {LOGIN_FORM}.")]
JumpKeyFile = Annotated[SecretFile, secret("The jump host's key, if it has one of its own.")]
JumpPassphraseFile = Annotated[SecretFile, secret("That key's passphrase.")]
JumpPasswordFile = Annotated[SecretFile, secret("The jump host's password.")]


def refuse_shared_input(*sources: SecretFile) -> None:
    if sources.count(STANDARD_INPUT) > 1 and not can_ask():
        raise Refused("usage", "Only one secret can come from standard input. Put the others in files.")


def split_place(place: str, default_port: int, form: str) -> Document:
    match = re.fullmatch(_PLACE, place)
    if match is None:  # it is not repeated, in case it holds a password
        raise Refused("usage", f"Write it as {form}, with an IPv6 address in square brackets.")
    return {"address": match["address"] or match["ipv6"], "port": int(match["port"] or default_port)}


def split_login(login: str) -> Document:
    username, _, place = login.rpartition("@")
    if not username or ":" in username:
        raise Refused("usage", f"Write a login as {LOGIN_FORM}, with an IPv6 address in square brackets.")
    return {"username": username} | split_place(place, 22, LOGIN_FORM)


def credentials(
    login: str, prefix: str, key_file: SecretFile, passphrase_file: SecretFile, password_file: SecretFile
) -> Document:
    if key_file is None and password_file is None:
        if not can_ask():
            raise Refused("usage", f"Give {prefix}key-file or {prefix}password-file for {login}.")
        password_file = STANDARD_INPUT
    return {
        "private_key": read_secret(key_file, f"key of {login}", one_line=False),
        "passphrase": read_secret(passphrase_file, f"passphrase of the key of {login}"),
        "password": read_secret(password_file, f"password of {login}"),
    }


def jump_login(jump: str | None, files: tuple[SecretFile, SecretFile, SecretFile], behind: Document) -> Document | None:
    """`behind` is the login that it leads to."""
    if jump is None:
        return None
    # A key proves itself without leaving the worker. A password would be handed to the jump host.
    if behind.get("private_key") and not any(files):
        return split_login(jump) | {name: behind[name] for name in ("private_key", "passphrase")}
    return split_login(jump) | credentials(jump, "--jump-", *files)


def refuse_lone_jump_secret(jump: str | None, files: tuple[SecretFile, ...]) -> None:
    if any(files) and not jump:
        raise Refused("usage", "A jump host's secret is given, but no --jump.")


def guest_login(
    user: str | None, port: int | None, sudo: bool, files: tuple[SecretFile, SecretFile, SecretFile, SecretFile]
) -> Document | None:
    """`files` have the key, its passphrase, the password and sudo's password."""
    key_file, passphrase_file, password_file, sudo_password_file = files
    if user is None:
        if port or sudo or any(files):
            raise Refused("usage", "Part of a guest login is given, but no --guest-user.")
        return None
    if sudo_password_file and not sudo:
        raise Refused("usage", "--guest-sudo-password-file is given, but no --guest-sudo.")
    refuse_shared_input(*files)
    return (
        {"username": user, "port": port or 22, "sudo": sudo}
        | credentials(f"{user} in guests", "--guest-", key_file, passphrase_file, password_file)
        | {"sudo_password": read_secret(sudo_password_file, "sudo password in guests")}
    )
