"""SSH keys as text: reading a private one, and naming a public one."""

import base64
import hashlib
import io
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from paramiko import PKey


def fingerprint(public_key: str) -> str:
    """Of `TYPE BASE64`, as OpenSSH prints it."""
    digest = hashlib.sha256(base64.b64decode(public_key.split()[1])).digest()
    return "SHA256:" + base64.b64encode(digest).decode().rstrip("=")


def load_private_key(text: str, passphrase: str | None) -> "PKey":
    """Read an OpenSSH, PKCS#8 or PEM key. Raises ValueError with the cause."""
    # Imported here, since only registering a host needs them in the API.
    import paramiko
    from cryptography.exceptions import UnsupportedAlgorithm
    from cryptography.hazmat.primitives import serialization
    from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa

    data = text.replace("\r\n", "\n").strip().encode(errors="replace") + b"\n"
    if data.startswith((b"ssh-", b"ecdsa-")):
        raise ValueError("this is a public key; give the private one, the file without .pub")
    if data.startswith(b"PuTTY"):
        raise ValueError("this is a PuTTY key; convert it with `puttygen KEY.ppk -O private-openssh -o KEY`")
    load = serialization.load_ssh_private_key if b"OPENSSH" in data[:60] else serialization.load_pem_private_key
    try:
        key = load(data, passphrase.encode(errors="replace") if passphrase else None)
    except TypeError as error:
        raise ValueError("the key takes no passphrase" if passphrase else "the key needs its passphrase") from error
    except (ValueError, UnsupportedAlgorithm) as error:
        cause = "the passphrase is wrong, or this is" if passphrase else "this is"
        raise ValueError(f"{cause} not a whole private key, from its BEGIN line to its END line") from error

    kinds: dict[type, type[PKey]] = {
        ed25519.Ed25519PrivateKey: paramiko.Ed25519Key,
        ec.EllipticCurvePrivateKey: paramiko.ECDSAKey,
        rsa.RSAPrivateKey: paramiko.RSAKey,
    }
    kind = next((ours for theirs, ours in kinds.items() if isinstance(key, theirs)), None)
    if kind is None:
        raise ValueError("use an Ed25519, ECDSA or RSA key")
    layout = serialization.PrivateFormat
    plain = key.private_bytes(
        serialization.Encoding.PEM,
        layout.OpenSSH if kind is paramiko.Ed25519Key else layout.TraditionalOpenSSL,
        serialization.NoEncryption(),
    )
    return kind.from_private_key(io.StringIO(plain.decode()))
