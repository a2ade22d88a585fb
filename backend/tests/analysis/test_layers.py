import pytest

from backend.tests.analysis.builders import disk, row, with_roles
from pmemdash.analysis.layers import count_once


def linux():
    """sda holds two partitions, dm-0 lies on sdb, and sdc is the system's disk."""
    return [
        disk("sda", 100),
        disk("sda1", 70, "slice"),
        disk("sda2", 30, "slice"),
        disk("sdb", 50),
        disk("dm-0", 50, "stacked"),
        disk("sdc", 5),
        disk("all", 155, "total"),
    ]


def windows():
    return [
        disk("0 C: D:", 100),
        disk("1 L:", 40),
        disk("_Total", 140, "total"),
        disk("C:", 10, "stacked"),
        disk("D:", 90, "stacked"),
        disk("L:", 40, "stacked"),
        disk("_Total (logical)", 140, "total"),
    ]


def counted(rows):
    kept, doubts = count_once(rows)
    return {one.labels["device"]: one.labels.get("role") for one in kept}, doubts


@pytest.mark.parametrize(
    ("layers", "devices"),
    [
        ({"whole", "total", "slice", "stacked"}, {"sda", "sdb", "sdc"}),
        ({"total", "slice", "stacked"}, {"all"}),
        ({"slice", "stacked"}, {"sda1", "sda2"}),
        ({"stacked"}, {"dm-0"}),
    ],
)
def test_without_roles_one_layer_is_counted(layers, devices):
    assert counted([one for one in linux() if one.layer in layers]) == (dict.fromkeys(devices), [])


@pytest.mark.parametrize(
    ("rows", "globs", "expected"),
    [
        (linux, ["*=data"], {"sda": "data", "sdb": "data", "sdc": "data"}),
        (linux, ["sd*=data"], {"sda": "data", "sdb": "data", "sdc": "data"}),
        (linux, ["sda*=data", "sdb=log"], {"sda": "data", "sdb": "log"}),
        (linux, ["sda1=data"], {"sda1": "data"}),
        (linux, ["sda1=data", "sdb=data"], {"sda1": "data", "sdb": "data"}),
        (linux, ["sda2=log", "sda*=data"], {"sda1": "data", "sda2": "log"}),
        (linux, ["sda2=log", "sda=data"], {"sda1": "data", "sda2": "log"}),
        (linux, ["dm-0=log"], {"dm-0": "log"}),
        (linux, ["all=data"], {"all": "data"}),
        (windows, ["*=data"], {"0 C: D:": "data", "1 L:": "data"}),
        (windows, ["*L:=log", "*=data"], {"0 C: D:": "data", "1 L:": "log"}),
        (windows, ["L:=log", "*=data"], {"0 C: D:": "data", "L:": "log"}),
        (windows, ["D:=data", "L:=log"], {"D:": "data", "L:": "log"}),
    ],
)
def test_roles_never_count_io_twice(rows, globs, expected):
    assert counted(with_roles(rows(), *globs)) == (expected, [])


@pytest.mark.parametrize(
    ("whole", "piece"),
    [("nvme0n1", "nvme0n1p1"), ("pmem1", "pmem1p10"), ("nvme0n1", "nvme0c1n1"), ("wwn-0x5", "wwn-0x5-part2")],
)
def test_a_piece_is_matched_to_its_disk_by_name(whole, piece):
    rows = [disk(whole, 10), disk(piece, 10, "slice"), disk("sdz", 1)]
    assert counted(with_roles(rows, f"{piece}=log", f"{whole}=data")) == ({piece: "log"}, [])


@pytest.mark.parametrize(
    ("globs", "expected", "doubt"),
    [
        (["dm-0=log", "sda=data"], {"sda": "data", "dm-0": "log"}, "dm-0 may lie on sda"),
        (["dm-0=data", "sda=data"], {"sda": "data"}, "dm-0 is taken to lie on a disk"),
        (["sdb=log", "all=data"], {"sdb": "log"}, "the role data is not counted"),
    ],
)
def test_overlap_that_cannot_be_known_is_reported(globs, expected, doubt):
    kept, doubts = counted(with_roles(linux(), *globs))
    assert kept == expected
    assert [doubt in text for text in doubts] == [True]


def test_volumes_with_their_own_roles_replace_the_disks_that_a_glob_tagged():
    rows = [disk("sda", 100), disk("dm-0", 70, "stacked"), disk("dm-1", 30, "stacked")]
    kept, doubts = counted(with_roles(rows, "dm-1=log", "*=data"))
    assert kept == {"dm-0": "data", "dm-1": "log"}
    assert "in place of the disks" in doubts[0]


def test_a_partition_of_an_array_is_not_added_to_the_disks_below():
    rows = [disk("sda", 50), disk("sdb", 50), disk("md0", 100, "stacked"), disk("md0p1", 100, "slice")]
    assert counted(with_roles(rows, "md0p1=data", "sd*=data")) == ({"sda": "data", "sdb": "data"}, [])


def test_partitions_that_lack_some_of_their_disks_io_are_reported():
    rows = [disk("sda", 100), disk("sda2", 30, "slice"), disk("sdb", 10)]
    assert "lack some of its I/O" in counted(with_roles(rows, "sda2=log", "*=data"))[1][0]


@pytest.mark.parametrize(("names", "layer"), [(("dm-0", "md0"), "stacked"), (("one", "two"), "total")])
def test_rows_that_may_nest_are_reported(names, layer):
    assert "may repeat each other" in counted([disk(name, 10, layer) for name in names])[1][0]


def test_each_target_has_its_own_devices_and_a_total_over_targets_is_dropped():
    rows = [disk("sda", 1, target="a"), disk("sda1", 1, "slice", target="a"), disk("sda1", 2, "slice", target="b")]
    kept, _ = count_once([*rows, row(3, layer="total")])
    assert [(one.labels["target"], one.value) for one in kept] == [("a", 1), ("b", 2)]
