"""What the process that forks the tests' workers does once for all of them."""

import gc
from importlib import import_module

from sqlalchemy.orm import configure_mappers

from pmemdash.startup import collect_garbage_less_often

collect_garbage_less_often()
for name in ("pmemdash_workers.serving", "pmemdash_workers.scheduler", "scipy.special", "pytest"):
    import_module(name)
configure_mappers()
gc.freeze()
