"""pyvmomi builds its types at run time, and its stubs are incomplete. This is the one place where it is imported."""

from importlib import import_module
from typing import Any

_package: Any = import_module("pyVmomi")

vim: Any = _package.vim
vmodl: Any = _package.vmodl
pbm: Any = _package.pbm
SoapStubAdapter: Any = _package.SoapStubAdapter
VmomiSupport: Any = _package.VmomiSupport
