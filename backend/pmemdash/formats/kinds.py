"""The formats that are no benchmark's result, and so belong with another file."""

INVENTORY_FORMATS = frozenset({"ndctl", "ipmctl", "sqlserver-config"})  # they describe the set-up, for every trial
MIGRATION_FORMATS = frozenset({"migration-journal", "esxi-log", "domjobinfo", "qmp"})
_RECORDINGS = frozenset({"iostat", "mpstat", "sar", "perfmon", "esxtop", "pcm", "fio-log"})
COMPANION_FORMATS = INVENTORY_FORMATS | MIGRATION_FORMATS | _RECORDINGS
