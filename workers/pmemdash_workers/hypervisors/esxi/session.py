"""Trusting a vSphere server, and staying logged in to it.

pyvmomi's own ways are avoided: its pin is compared only once validation has failed, its version probe has no timeout,
and its stub that logs in again also resends after a socket error, which can clone twice.
"""

import socket
import ssl
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from http.client import HTTPException, HTTPSConnection
from typing import Any
from xml.etree import ElementTree
from xml.parsers.expat import ExpatError

from pmemdash_workers.errors import AccessDenied, HostError
from pmemdash_workers.hypervisors.esxi.faults import VsphereFault, VsphereUnreachable, fault_text
from pmemdash_workers.hypervisors.esxi.sdk import SoapStubAdapter, VmomiSupport, vim
from pmemdash_workers.transports.contact import Door, expect_contact

CONNECT_TIMEOUT_S = 15
CALL_TIMEOUT_S = 60
_OLDEST_API = "vim.version.version12"  # 6.7, the first with PMEM
_READS = ("Retrieve", "Query", "Find", "CurrentTime")


@dataclass(frozen=True)
class VsphereLogin:
    address: str
    port: int
    username: str
    password: str = field(repr=False)
    ca_certificate: str | None = field(repr=False)  # PEM; with one, the server's name is checked too
    certificate: str | None = field(repr=False)  # PEM; the only one accepted where there is no CA


def read_certificate(address: str, port: int) -> str:
    """The certificate that a server shows, as PEM. Nothing is sent to it."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    with (
        _reaching(address, port),
        socket.create_connection((address, port), CONNECT_TIMEOUT_S) as plain,
        context.wrap_socket(plain, server_hostname=address) as secured,
    ):
        return ssl.DER_cert_to_PEM_cert(secured.getpeercert(binary_form=True) or b"")


def _trust(login: VsphereLogin) -> ssl.SSLContext:
    if not (trusted := login.ca_certificate or login.certificate):
        raise AccessDenied(
            "certificate_unconfirmed",
            f"The certificate of {login.address} has not been confirmed.",
            "Fetch it and confirm its fingerprint, or give the certificate of its CA.",
        )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # with none of the system's CAs
    context.check_hostname = bool(login.ca_certificate)
    context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
    try:
        context.load_verify_locations(cadata=trusted)
    except (ssl.SSLError, TypeError, ValueError) as error:
        message = f"The certificate that is stored for {login.address} cannot be read."
        raise AccessDenied("certificate_unreadable", message, "Give it again, as PEM.") from error
    return context


@contextmanager
def _reaching(address: str, port: int) -> Iterator[None]:
    expect_contact()
    try:
        yield
    except ssl.SSLCertVerificationError as error:
        raise AccessDenied(
            "certificate_changed",
            f"The certificate of {address} is not trusted ({error.verify_message}). No credentials were sent.",
            "If it was renewed, fetch and confirm it again. With a CA, use an address that the certificate names.",
        ) from error
    except (OSError, HTTPException, ExpatError, UnicodeError) as error:
        raise VsphereUnreachable(f"vSphere at {address}:{port} does not answer: {error}") from error


class Session:
    """One login, for all threads. pyvmomi's objects take it as their stub, so each of their calls passes through it."""

    def __init__(self, login: VsphereLogin) -> None:
        self._login, self._trust = login, _trust(login)
        self._door = Door()
        self._soap: Any = None
        self._content: Any = None
        self.logins = 0
        self.version = _OLDEST_API  # pyvmomi reads answers by its stub's version

    @property
    def content(self) -> Any:
        self.renew(0)
        return self._content

    @property
    def is_vcenter(self) -> bool:
        return bool(self.content.about.apiType == "VirtualCenter")

    def renew(self, expired: int) -> None:
        """`expired` is what `logins` was before the call that failed, since another thread may have been quicker."""
        expect_contact()
        with self._door.enter(), self.reaching():
            if self.logins != expired:
                return
            self.version = self._common_version()
            soap = self._adapter(version=self.version)
            content = self._send(soap, vim.ServiceInstance("ServiceInstance", self), "RetrieveContent")
            try:
                self._send(soap, content.sessionManager, "Login", self._login.username, self._login.password, "en")
            except VsphereFault as error:
                raise AccessDenied(
                    "login_refused",
                    f"{self._login.address} refused the login of {self._login.username}: {fault_text(error.fault)}",
                    "Check the user name and the password, and that the user has a role there.",
                ) from None
            self._soap, self._content = soap, content
            self.logins += 1

    def reaching(self) -> Any:
        return _reaching(self._login.address, self._login.port)

    def policy_stub(self) -> Any:
        """For vCenter's storage policy service, which takes this login's cookie."""
        vim.ServiceInstance("ServiceInstance", self).CurrentTime()  # renews the login if need be
        cookie = {"vcSessionCookie": self._soap.GetSessionId()}
        return self._adapter(version="pbm.version.version2", path="/pbm/sdk", requestContext=cookie)

    def InvokeMethod(self, target: Any, info: Any, args: Any) -> Any:
        self.renew(0)
        logins = self.logins
        try:
            return self._call(target, info, args)
        except VsphereFault as error:
            if not isinstance(error.fault, vim.fault.NotAuthenticated):
                raise
        self.renew(logins)
        return self._call(target, info, args)  # it was refused, so it has not been carried out

    def _call(self, target: Any, info: Any, args: Any) -> Any:
        with self.reaching():
            if not info.wsdlName.startswith(_READS):
                self._soap.DropConnections()  # it gets one try, so not on a connection that may have gone stale
                return self._invoke(self._soap, target, info, args)
            try:
                return self._invoke(self._soap, target, info, args)
            except (ConnectionError, ssl.SSLEOFError):
                return self._invoke(self._soap, target, info, args)

    def _send(self, soap: Any, target: Any, method: str, *args: object) -> Any:
        return self._invoke(soap, target, target._GetMethodInfo(method), args)

    def _invoke(self, soap: Any, target: Any, info: Any, args: Any) -> Any:
        status, answer = soap.InvokeMethod(target, info, args, self)
        if status != 200:
            raise VsphereFault(f"carry out {info.wsdlName}", answer)
        return answer

    def _adapter(self, **options: object) -> Any:
        login = self._login
        return SoapStubAdapter(
            login.address, login.port, sslContext=self._trust, httpConnectionTimeout=CALL_TIMEOUT_S, **options
        )

    def _common_version(self) -> str:
        address, port = self._login.address, self._login.port
        with closing(HTTPSConnection(address, port, context=self._trust, timeout=CONNECT_TIMEOUT_S)) as connection:
            connection.request("GET", "/sdk/vimServiceVersions.xml")
            answer = connection.getresponse()
            if answer.status >= 500:  # as while a vCenter starts
                raise HTTPException(f"{answer.status} {answer.reason}")
            try:
                offered = {one.text for one in ElementTree.fromstring(answer.read(1 << 20)).iter("version")}
            except ElementTree.ParseError:
                offered = set()
        for version in VmomiSupport.GetServiceVersions("vim25"):  # the newest first
            if VmomiSupport.versionIdMap[version] in offered and VmomiSupport.IsChildVersion(version, _OLDEST_API):
                return str(version)
        message = f"{address}:{port} is not a vCenter or an ESXi host of version 6.7 or later."
        raise HostError("not_vsphere", message, "Check the address and the port.")


_sessions = lru_cache(maxsize=64)(Session)
_sessions_lock = threading.Lock()


def session_for(login: VsphereLogin) -> Session:
    with _sessions_lock:
        return _sessions(login)
