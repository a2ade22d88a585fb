"""A CA, and a server's certificate from it, as vCenter's own CA would issue."""

from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat


def issue(address: str = "127.0.0.1") -> tuple[str, str, str]:
    """As PEM: the CA's certificate, the server's, and the server's key."""
    ca_key, key = ec.generate_private_key(ec.SECP256R1()), ec.generate_private_key(ec.SECP256R1())
    ca_name, name = (x509.Name.from_rfc4514_string(f"CN={name}") for name in ("pmemdash lab CA", "vSphere simulator"))
    now = datetime.now(UTC)

    def sign(subject: x509.Name, owner: ec.EllipticCurvePrivateKey, extension: x509.ExtensionType) -> str:
        builder = x509.CertificateBuilder(
            ca_name, subject, owner.public_key(), x509.random_serial_number(), now - timedelta(1), now + timedelta(3650)
        )
        signed = builder.add_extension(extension, critical=False).sign(ca_key, hashes.SHA256())
        return signed.public_bytes(Encoding.PEM).decode()

    return (
        sign(ca_name, ca_key, x509.BasicConstraints(ca=True, path_length=0)),
        sign(name, key, x509.SubjectAlternativeName([x509.IPAddress(ip_address(address))])),
        key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()).decode(),
    )
