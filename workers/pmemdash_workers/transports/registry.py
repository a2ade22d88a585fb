"""From a stored host to the way into it."""

from pmemdash.core.errors import Conflict
from pmemdash.core.secrets import unseal
from pmemdash.hosts.models import SshEndpoint, Target
from pmemdash_workers.errors import AccessDenied
from pmemdash_workers.transports.base import Transport
from pmemdash_workers.transports.local import LocalTransport
from pmemdash_workers.transports.ssh import shared_transport
from pmemdash_workers.transports.ssh_connection import Login


def login_for(endpoint: SshEndpoint) -> Login:
    try:
        credentials = unseal(endpoint.sealed_credentials)
    except Conflict as error:
        raise AccessDenied(error.code, error.detail, "The API and the workers need the same secret key.") from error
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


def transport_for(target: Target) -> Transport:
    """Call it while the target's session is open. It contacts nothing yet."""
    ssh = target.host.ssh
    return LocalTransport() if ssh is None else shared_transport(login_for(ssh))
