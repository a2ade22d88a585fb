"""Which certificate a vSphere server is trusted to show."""

from cryptography import x509
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.serialization import Encoding

from pmemdash.core.errors import Conflict, Invalid
from pmemdash.vsphere.models import VsphereServer
from pmemdash.vsphere.schemas import Certificate, OfferedCertificate


def describe_certificate(pem: str) -> Certificate:
    certificate = x509.load_pem_x509_certificate(pem.encode())
    return Certificate(
        fingerprint=certificate.fingerprint(SHA256()).hex(":").upper(),
        subject=certificate.subject.rfc4514_string(),
        issuer=certificate.issuer.rfc4514_string(),
        expires_at=certificate.not_valid_after_utc,
    )


def clean_authorities(text: str) -> str:
    """The certificates alone, so that a private key pasted along with them is not stored."""
    try:
        found = x509.load_pem_x509_certificates(text.encode(errors="replace"))
    except ValueError as error:
        cause = "Give the CA's certificate as PEM, from its BEGIN CERTIFICATE line to its END line."
        raise Invalid(cause, code="bad_certificate", fields={"ca_certificate": cause}) from error
    return "".join(each.public_bytes(Encoding.PEM).decode() for each in found)


def is_trusted(server: VsphereServer) -> bool:
    return bool(server.ca_certificate or server.certificate)


def require_trusted(server: VsphereServer) -> None:
    if not is_trusted(server):
        raise Conflict(
            f"The certificate of {server.name} is not confirmed. An admin can confirm it on the Hosts page, or with "
            f"`pmemdash vsphere trust {server.name}`.",
            code="certificate_unconfirmed",
        )


def offered_certificate(server: VsphereServer) -> OfferedCertificate | None:
    if server.offered_certificate is None:
        return None
    replaces = describe_certificate(server.certificate).fingerprint if server.certificate else None
    return OfferedCertificate(**dict(describe_certificate(server.offered_certificate)), replaces=replaces)


def pin_offered_certificate(server: VsphereServer, confirmed: str) -> None:
    """It takes the place of a CA too: a server is trusted in one way only."""
    offered = offered_certificate(server)
    if offered is None:
        raise Conflict(
            f"{server.name} has no certificate waiting to be confirmed. Fetch it first.", code="no_offered_certificate"
        )
    if confirmed.replace(":", "").upper() != offered.fingerprint.replace(":", ""):
        raise Conflict(
            f"{server.address} offered {offered.fingerprint}, not {confirmed}. Nothing was trusted. Compare it with "
            "the SHA-256 fingerprint on the server's own console.",
            code="fingerprint_mismatch",
        )
    server.certificate, server.offered_certificate, server.ca_certificate = server.offered_certificate, None, None
