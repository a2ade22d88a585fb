"""From a stored host or target to the way into it."""

from dataclasses import replace

from pmemdash.core.errors import Conflict
from pmemdash.core.secrets import unseal
from pmemdash.hosts.models import SshEndpoint, Target
from pmemdash_workers.errors import AccessDenied, HostUnreachable
from pmemdash_workers.transports.base import Transport
from pmemdash_workers.transports.local import LocalTransport
from pmemdash_workers.transports.ssh import shared_transport
from pmemdash_workers.transports.ssh_connection import Login


def open_credentials(sealed: bytes) -> dict[str, str]:
    try:
        return unseal(sealed)
    except Conflict as error:
        raise AccessDenied(error.code, error.detail, "The API and the workers need the same secret key.") from error


def login_for(endpoint: SshEndpoint) -> Login:
    credentials = open_credentials(endpoint.sealed_credentials)
    return Login(
        address=endpoint.address,
        port=endpoint.port,
        username=endpoint.username,
        host_key=endpoint.host_key,
        private_key=credentials.get("private_key"),
        passphrase=credentials.get("passphrase"),
        password=credentials.get("password"),
        sudo=endpoint.sudo,
        sudo_password=credentials.get("sudo_password"),
        jump=login_for(endpoint.jump) if endpoint.jump_id and endpoint.jump else None,
    )


def target_login(target: Target) -> Login | None:
    """None for `local`. A KVM guest is reached through its host, since its network often ends there."""
    if target.vm_id is None:
        return login_for(target.host.ssh) if target.host.ssh else None
    if target.ssh is None or not target.ssh.address:
        raise HostUnreachable(f"The address of {target.name} is not known yet.")
    login = login_for(target.ssh)
    if login.jump is None and target.host.kind == "kvm" and target.host.ssh:
        return replace(login, jump=login_for(target.host.ssh))
    return login


def transport_for(target: Target) -> Transport:
    """Call it while the target's session is open. It contacts nothing yet."""
    login = target_login(target)
    return LocalTransport() if login is None else shared_transport(login)
