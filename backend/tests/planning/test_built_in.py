"""Every built-in plan, against made-up hosts that have all it asks for, through the checks of a real launch."""

import re
from pathlib import Path

import pytest

from pmemdash.commands.models import CustomCommand
from pmemdash.core.errors import NotFound
from pmemdash.databases.models import Database
from pmemdash.hosts.models import Host, Machine, SshEndpoint, Target, Volume
from pmemdash.planning import built_in
from pmemdash.planning.reading import read_plan
from pmemdash.planning.supply import unsupplied
from pmemdash.plans.layout import lay_out
from pmemdash.plans.schemas import PlanChoice
from pmemdash.published.files import Matching, read_files
from pmemdash.published.matching import fits
from testing.inventories import HOST_KEY, make_inventory

STORAGES = ("nvme", "san", "pmem-disk", "pmem", "ram")
# The storage of each database's data and log, by the name of its slot.
DATABASES = {"on-nvme": "nvme nvme", "ssd": "nvme nvme", "tofl": "nvme nvme"}
DATABASES |= {"logs-vpmemdisk": "nvme pmem-disk", "logs-vpmem": "nvme pmem"}
VMMARK = {
    "parameters": [{"name": "tiles", "type": "integer"}],
    "run": {"argv": ["vmmark", "{tiles}"]},
    "numbers": [{"metric": "score", "after": "Score"}],
}
PUBLISHED = {f"{file.key}/{figure.key}": figure for file in read_files() for figure in file.figures}


def login():
    settings = {"address": "127.0.0.1", "port": 1, "username": "bench", "auth": "key", "sudo": False}
    return SshEndpoint(**settings, sealed_credentials=b"", host_key=HOST_KEY)


def add_host(db, name, kind, machine=None):
    inventory = make_inventory().model_dump(mode="json")
    host = Host(name=name, kind=kind, site="x", machine=machine or Machine(name=name), ssh=login(), inventory=inventory)
    db.add(host)
    return host


def add_target(db, name, host, storages=STORAGES):
    guest = {} if host.kind == "native" else {"vm_id": name, "ssh": login(), "changes_allowed": True}
    volumes = [
        Volume(name=word, kind="directory", path=f"/mnt/{word}", storage=word, is_default=word == storages[0])
        for word in storages
    ]
    db.add(target := Target(name=name, host=host, volumes=volumes, **guest))
    db.flush()
    return target


def furnish(db, name, plan):
    """Binds every slot to something of the same name."""
    host, targets, bindings = add_host(db, "source", "kvm"), [], {slot: slot for slot in plan.slots}
    pmem = "pmem-aware" if name == "sqlserver-2019" else "pmem"
    for slot, about in plan.slots.items():
        if about.kind == "host":
            add_host(db, slot, "kvm")
        elif about.kind == "command":
            db.add(CustomCommand(name=slot, definition=VMMARK))
        elif about.kind != "database":
            names = [f"{slot}{number}" for number in range(16 if about.kind == "targets" else 1)]
            own = add_host(db, slot, "native", host.machine) if slot == "native" else host
            targets += [
                add_target(db, one, own, [pmem if word == "pmem" else word for word in STORAGES]) for one in names
            ]
            bindings[slot] = ",".join(names)
    for slot in (slot for slot, about in plan.slots.items() if about.kind == "database"):
        for target in targets:
            own = target.name.removeprefix("oracle-").removesuffix("0")
            storages = DATABASES[slot].split() if slot in DATABASES else [own if own in STORAGES else pmem] * 2
            dbms, volumes = (
                "sqlserver" if "sqlserver" in name else "oracle",
                dict(zip(("data", "log"), storages, strict=True)),
            )
            settings = {"port": 1, "username": "tpcc", "admin_username": "system", "database": "tpcc"}
            db.add(Database(target_id=target.id, name=slot, dbms=dbms, volumes=volumes, **settings))
    db.flush()
    return bindings


@pytest.mark.parametrize("name", built_in.names())
def test_a_built_in_plan_supplies_its_figures_at_both_scales(db, name):
    plan = read_plan(built_in.text_of(name))
    bindings = furnish(db, name, plan)

    full, quick = (
        lay_out(db, PlanChoice(built_in=name, bindings=bindings, scale=scale)).expansion for scale in ("full", "quick")
    )

    assert plan.figures
    assert plan.claims
    assert full.left_out == quick.left_out == []
    assert unsupplied(plan, full) == []
    assert [gap for gap in unsupplied(plan, quick) if gap.kind == "figure"] == []
    assert all(case.labels["scale"] == "quick" for case in quick.cases)
    for key in (key for figure in plan.figures for key in figure.published):
        for value in PUBLISHED[key].values:
            assert_has_case(full.cases, value, value.context | value.labels)


def assert_has_case(cases, value, labels):
    matching = Matching.model_validate(value.model_dump(include=set(Matching.model_fields)))
    wanted = {label: text for label, text in labels.items() if label not in ("role", "direction")}
    assert any(fits(case.labels, wanted, matching) for case in cases), value.stated


def test_the_sweep_fits_a_machine_with_a_disk_and_memory(db):
    add_target(db, "local", add_host(db, "local", "native"), ("disk", "ram"))

    layout = lay_out(db, PlanChoice(built_in="fio-sweep", bindings={"target": "local"}, scale="quick"))

    assert list(layout.plan.slots) == ["target"]
    assert layout.expansion.left_out == []
    assert sum(case.trials for case in layout.expansion.cases) == 16
    assert [gap.kind for gap in unsupplied(layout.plan, layout.expansion)] == ["claim"]


def test_the_docs_map_every_published_figure_to_the_plan_that_draws_it():
    drawn = {
        (key, name, figure.title)
        for name in built_in.names()
        for figure in read_plan(built_in.text_of(name)).figures
        for key in figure.published
    }
    page = (Path(__file__).parents[3] / "docs" / "studies.md").read_text(encoding="utf-8")

    assert {key for key, _, _ in drawn} == PUBLISHED.keys()
    assert set(re.findall(r"^\| [^|]+ \| `(\S+/\S+)` \| `(\S+)` \| (.+) \|$", page, re.MULTILINE)) == drawn
    assert all(f"`{name}`" in page for name in built_in.names())


def test_only_a_listed_name_is_read():
    with pytest.raises(NotFound, match="Did you mean fio-sweep"):
        built_in.text_of("../built_in/fio-sweep")
