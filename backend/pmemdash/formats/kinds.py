"""The formats that are no benchmark's result, and so belong with another file."""

INVENTORY_FORMATS = frozenset({"ndctl", "ipmctl"})  # they describe the machine, for every trial beside them
MIGRATION_FORMATS = frozenset({"migration-journal", "esxi-log", "domjobinfo", "qmp"})
COMPANION_FORMATS = INVENTORY_FORMATS | MIGRATION_FORMATS | {"iostat", "mpstat", "perfmon", "esxtop", "pcm", "fio-log"}
