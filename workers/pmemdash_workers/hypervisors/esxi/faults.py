"""vSphere's faults as pmemdash's errors, in vSphere's own words."""

from typing import Any

from pmemdash_workers.errors import HostError, HostUnreachable
from pmemdash_workers.hypervisors.esxi.sdk import vim

FREE_LICENCE = "The free ESXi licence lets programs read, and change nothing. Assign a paid or an evaluation licence."


class VsphereFault(HostError):
    def __init__(self, doing: str, fault: Any) -> None:
        code, advice = "vsphere_fault", "The VM's tasks and events in vSphere may say more."
        if isinstance(fault, vim.fault.RestrictedVersion):
            code, advice = "free_licence", FREE_LICENCE
        elif isinstance(fault, vim.fault.NoPermission):
            code = "no_permission"
            advice = f"Give the vSphere user the privilege {fault.privilegeId or 'for it'}. docs/hosts.md lists all."
        super().__init__(code, f"vSphere could not {doing}: {fault_text(fault)}", advice, fault._wsdlName)
        self.fault = fault


class VsphereUnreachable(HostUnreachable):
    def __init__(self, message: str, advice: str = "Check that it is up, and that the worker can reach it.") -> None:
        super().__init__(message)
        self.advice = advice


def fault_text(fault: Any) -> str:
    texts = []
    while fault is not None:
        texts += [fault.msg or fault._wsdlName, *(one.message for one in fault.faultMessage or ())]
        fault = fault.faultCause
    return " ".join(dict.fromkeys(text.strip() for text in texts if text))
