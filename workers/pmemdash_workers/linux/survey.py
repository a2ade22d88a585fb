"""A target's devices and mounts, as survey.sh reports them."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

ND = "/sys/bus/nd/devices"
_BLOCK = "/sys/class/block"
_DAX = ("/sys/bus/dax/devices", "/sys/class/dax")  # the second before Linux 5.1
_SECTOR_BYTES = 512  # sysfs counts in these, whatever the device's own


def _unescape(path: str) -> str:
    return re.sub(r"\\([0-7]{3})", lambda match: chr(int(match[1], 8)), path)


@dataclass(frozen=True)
class Mount:
    number: str
    folder: str
    filesystem: str
    source: str
    options: tuple[str, ...]

    @property
    def dax(self) -> bool:
        return bool({"dax", "dax=always"} & set(self.options))


class Survey:
    """`said` has the KEY=VALUE lines of a script's answer, and `files` the FILE:LINE ones."""

    def __init__(self, answer: str) -> None:
        self.said: dict[str, str] = {}
        self.files: dict[str, list[str]] = {}
        for line in answer.split("\n"):
            if line.startswith("/"):
                file, _, text = line.partition(":")
                self.files.setdefault(file, []).append(text)
            elif line:
                key, _, value = line.partition("=")
                self.said[key] = value.strip()

    def read(self, file: str) -> str:
        return " ".join("".join(filter(str.isprintable, " ".join(self.files.get(file, ())))).split())

    def under(self, prefix: str) -> dict[str, str]:
        return {key.removeprefix(prefix): value for key, value in self.said.items() if key.startswith(prefix)}

    def matching(self, pattern: str) -> dict[str, str]:
        """What the matching files hold, by the pattern's one group."""
        return {match[1]: self.read(file) for file in self.files if (match := re.fullmatch(pattern, file))}

    @cached_property
    def devices(self) -> dict[str, "Device"]:
        return {
            name: Device(self, name, f"{folder}/{name}", place)
            for name, place in self.under("place.").items()
            for folder in (_BLOCK, *_DAX)
            if f"{folder}/{name}/size" in self.files
        }

    def numbered(self, number: str, *, block: bool = True) -> "Device | None":
        return next((one for one in self.devices.values() if one.is_block == block and one["dev"] == number), None)

    @cached_property
    def mounts(self) -> list[Mount]:
        mounts = []
        for line in self.files.get("/proc/self/mountinfo", ()):
            before, _, after = line.partition(" - ")
            own, (filesystem, source, options) = before.split(" "), after.split(" ", 2)
            mounts.append(Mount(own[2], _unescape(own[4]), filesystem, _unescape(source), tuple(options.split(","))))
        return mounts

    def mount_of(self, path: str) -> Mount | None:
        above = [mount for mount in self.mounts if PurePosixPath(path).is_relative_to(mount.folder)]
        return max(reversed(above), key=lambda mount: len(mount.folder), default=None)

    def device_of(self, mount: Mount) -> "Device | None":
        # btrfs makes up its device numbers
        named = (one for one in self.devices.values() if mount.source in (one.path, f"/dev/mapper/{one['dm/name']}"))
        return self.numbered(mount.number) or next(named, None)

    @property
    def swaps(self) -> list[str]:
        return [_unescape(line.split()[0]) for line in self.files.get("/proc/swaps", [])[1:]]


@dataclass(frozen=True)
class Device:
    """A block or DAX device. Indexing reads one of its files in sysfs."""

    survey: Survey
    name: str
    folder: str
    place: str  # in the kernel's tree of devices

    def __getitem__(self, attribute: str) -> str:
        return self.survey.read(f"{self.folder}/{attribute}")

    @property
    def path(self) -> str:
        return f"/dev/{self.name.replace('!', '/')}"

    @property
    def is_block(self) -> bool:
        return self.folder.startswith(_BLOCK)

    @property
    def size_bytes(self) -> int:
        return int(self["size"]) * (_SECTOR_BYTES if self.is_block else 1)

    @property
    def backing_file(self) -> str:
        return "\n".join(self.survey.files.get(f"{self.folder}/loop/backing_file", ()))

    @property
    def disk(self) -> "Device":
        """The whole of which this is a partition, or itself."""
        return self.survey.devices[self.place.split("/")[-2]] if self["start"] else self

    @property
    def partitions(self) -> list["Device"]:
        return [one for one in self.survey.devices.values() if one["start"] and one.disk == self]

    def stacked(self, side: str) -> list["Device"]:
        """Its `holders` or its `slaves`."""
        names = self.survey.under(f"stack.{self.name}/{side}/")
        return [self.survey.devices[name] for name in names if name in self.survey.devices]

    @property
    def mounts(self) -> list[Mount]:
        return [mount for mount in self.survey.mounts if self.survey.device_of(mount) == self]

    @property
    def serials(self) -> list[str]:
        """The most telling first."""
        return [
            text for name in ("wwid", "device/wwid", "serial", "device/serial") if (text := self[name])
        ] + re.findall(r"[!-~][ -~]*", self["device/vpd_pg80"])

    @property
    def region(self) -> str | None:
        """Of persistent memory."""
        match = re.search(r"/ndbus\d+/(region\d+)/", self.place)
        return match[1] if match else None

    @property
    def claim(self) -> str:
        """Of persistent memory: the namespace, or what puts the namespace in its mode."""
        return self.place.partition(f"/{self.region}/")[2].partition("/")[0]
