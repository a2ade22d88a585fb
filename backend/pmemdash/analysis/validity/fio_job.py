"""What a trial's labels and figures say of its fio job. What they do not say, or jobs differ in, is None."""

from dataclasses import dataclass

from pmemdash.analysis.validity.subject import Subject
from pmemdash.metrics.labels import parse_size


@dataclass(frozen=True)
class FioJob:
    subject: Subject

    def option(self, name: str) -> str | None:
        return self.subject.labels.get(name)

    def count(self, name: str) -> int | None:
        return parse_size(self.option(name) or "") or None

    def has_any(self, *options: str) -> bool:
        return any(self.option(name) not in (None, "0") for name in options)

    def figure(self, metric: str, **labels: str) -> float | None:
        return self.subject.figure(metric, "fio", **labels)

    @property
    def engine(self) -> str:
        return self.option("engine") or ""

    @property
    def directions(self) -> set[str | None]:
        """None stands for reads and writes that were reported as one."""
        return {row.labels.get("direction") for row in self.subject.rows("iops", "fio")}

    @property
    def syncs(self) -> bool:
        return self.has_any("sync", "fsync", "fdatasync", "sync_file_range")

    @property
    def threads(self) -> int | None:
        """Of all the VMs whose figures are added up."""
        each = self.count("threads")
        targets = len({row.labels.get("target") for row in self.subject.rows("iops", "fio")})
        return each and each * (targets if targets == self.count("vm_count") else 1)

    def busy_with(self, latency: str) -> float | None:
        """By Little's law, how many requests of a thread are, on average, in the stage that this latency times."""
        iops, seconds, threads = self.figure("iops"), self.figure(latency), self.threads
        return iops * seconds / threads if iops and seconds and threads else None


def fio_job(subject: Subject) -> FioJob | None:
    return FioJob(subject) if subject.has_benchmark and subject.rows("iops", "fio") else None
