"""What the benchmarks share. An instance is built when the first of them asks for it."""

import shutil
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path

from backend.benchmarks import history
from backend.benchmarks.instance import Instance


class Bench(ExitStack):
    """A `tiny` one only shows that the benchmarks work."""

    def __init__(self, folder, *, tiny):
        super().__init__()
        self.folder, self._tiny = folder, tiny

    def sized(self, full, tiny):
        return tiny if self._tiny else full

    @contextmanager
    def scratch(self):
        """A folder that stays if the block fails, for its logs."""
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        yield folder
        shutil.rmtree(folder)

    @cached_property
    def small(self):
        """It holds only the reference study."""
        return self._instance("small", 1)

    @cached_property
    def large(self):
        return self._instance("large", self.sized(100, 3))

    @cached_property
    def _reference(self):
        return history.study_files(self.sized(500, 6), 0, logs=True)

    def _instance(self, name, studies):
        built = self.folder / f"{name}.built"
        assert built.exists() or not (self.folder / name).exists(), f"{self.folder / name} is half built. Delete it"
        instance = self.enter_context(Instance(self.folder / name))
        if not built.exists():
            history.store_reference(instance, self._reference)
            history.multiply(instance, studies)
            instance.database.execute("VACUUM ANALYZE")  # as autovacuum would have, over the years
            instance.database.execute("CHECKPOINT")
            built.touch()
        sys.stderr.write(f"The {name} history has {history.describe(instance)}.\n")
        return instance
