"""SSH logins: their sealed credentials and their pinned host keys."""

from pydantic import SecretStr

from pmemdash.core.errors import Conflict, Invalid
from pmemdash.core.secrets import seal, unseal
from pmemdash.core.ssh_keys import fingerprint, load_private_key
from pmemdash.hosts.models import Host, SshEndpoint
from pmemdash.hosts.schemas import Hop, HostKey, LoginIn, OfferedKey, SshIn


def apply_ssh(endpoint: SshEndpoint | None, spec: SshIn) -> SshEndpoint:
    jump = _apply_login(endpoint.jump if endpoint else None, spec.jump, "ssh.jump") if spec.jump else None
    endpoint = _apply_login(endpoint, spec, "ssh", sudo_password=spec.sudo_password)
    endpoint.sudo = spec.sudo
    endpoint.jump = jump
    return endpoint


def _apply_login(
    endpoint: SshEndpoint | None, spec: LoginIn, field: str, sudo_password: SecretStr | None = None
) -> SshEndpoint:
    def refuse(name: str, cause: str) -> Invalid:
        return Invalid(f"{field}.{name}: {cause}", code="bad_credentials", fields={f"{field}.{name}": cause})

    secrets = {"private_key": spec.private_key, "passphrase": spec.passphrase, "password": spec.password}
    given = {name: secret.get_secret_value() for name, secret in secrets.items() if secret}
    if "private_key" in given:
        try:
            load_private_key(given["private_key"], given.get("passphrase"))
        except ValueError as error:
            raise refuse("private_key", str(error)) from error
    elif "password" not in given:
        if endpoint is None:
            raise refuse("private_key", "give a private key or a password")
        given = unseal(endpoint.sealed_credentials)
    if sudo_password:
        given["sudo_password"] = sudo_password.get_secret_value()

    endpoint = endpoint or SshEndpoint(sudo=False)
    if (endpoint.address, endpoint.port) != (spec.address, spec.port):
        endpoint.host_key = endpoint.offered_host_key = None
    endpoint.address, endpoint.port, endpoint.username = spec.address, spec.port, spec.username
    endpoint.auth = "key" if "private_key" in given else "password"
    endpoint.sealed_credentials = seal(given)
    return endpoint


def hops(host: Host) -> list[tuple[Hop, SshEndpoint]]:
    """The SSH servers on the way to a host, in order."""
    if host.ssh is None:
        return []
    return [("jump", host.ssh.jump), ("host", host.ssh)] if host.ssh.jump else [("host", host.ssh)]


def keys_are_pinned(host: Host) -> bool:
    return all(endpoint.host_key for _, endpoint in hops(host))


def require_pinned_keys(host: Host) -> None:
    if not keys_are_pinned(host):
        raise Conflict(
            f"The host key of {host.name} is not confirmed. An admin can confirm it on the Hosts page, or with "
            f"`pmemdash host trust {host.name}`.",
            code="host_key_unconfirmed",
        )


def describe_key(public_key: str) -> HostKey:
    return HostKey(type=public_key.split()[0], fingerprint=fingerprint(public_key))


def offered_key(host: Host) -> OfferedKey | None:
    for hop, endpoint in hops(host):
        if endpoint.offered_host_key:
            replaces = fingerprint(endpoint.host_key) if endpoint.host_key else None
            return OfferedKey(hop=hop, replaces=replaces, **dict(describe_key(endpoint.offered_host_key)))
    return None


def pin_offered_key(host: Host, confirmed: str) -> None:
    endpoint = next((endpoint for _, endpoint in hops(host) if endpoint.offered_host_key), None)
    if endpoint is None or endpoint.offered_host_key is None:
        raise Conflict(f"{host.name} has no key waiting to be confirmed. Fetch its key first.", code="no_offered_key")
    offered = fingerprint(endpoint.offered_host_key)
    if confirmed != offered:
        raise Conflict(
            f"{endpoint.address} offered {offered}, not {confirmed}. Nothing was pinned. Compare it with "
            "`ssh-keygen -lf` of the keys in /etc/ssh on that machine.",
            code="fingerprint_mismatch",
        )
    endpoint.host_key, endpoint.offered_host_key = endpoint.offered_host_key, None
