"""The formats that are no benchmark's result, and so belong with another file."""

INVENTORY_FORMATS = frozenset({"ndctl", "ipmctl"})  # they describe the machine, for every trial beside them
COMPANION_FORMATS = INVENTORY_FORMATS | {"iostat", "mpstat", "perfmon", "esxtop", "pcm", "fio-log"}
