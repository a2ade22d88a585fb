import subprocess
import sys


def test_the_scheduler_loads_neither_numpy_nor_the_workloads():
    program = "import sys, pmemdash_workers.scheduler; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert {"pmemdash.tables", "numpy", "pmemdash.workloads.registry"}.intersection(loaded) == {"pmemdash.tables"}
