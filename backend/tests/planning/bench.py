"""Small plans, and targets that exist only as descriptions."""

from textwrap import dedent, indent

from pmemdash.planning.binding import BoundTarget, bind
from pmemdash.planning.expansion import expand
from pmemdash.planning.reading import read_plan
from pmemdash.runs.loads import refusing
from pmemdash.workloads.base import Placement
from pmemdash.workloads.facts import VolumeUse
from pmemdash.workloads.recipe import make_recipe
from pmemdash.workloads.registry import WORKLOADS

VOLUMES = {"ssd": "nvme", "dimm": "pmem", "tmp": "ram"}
HEAD = """\
version: 1
title: Test
slots:
  vm: {}
  other: {optional: true}
  vms: {kind: targets, optional: true}
experiments:
  - name: first
    workload: fio
    target: vm
"""


def plan_text(experiment="", rest=""):
    """The experiment's own text starts on line 11."""
    return HEAD + indent(dedent(experiment).lstrip("\n"), "    ") + "\n" + dedent(rest)


def describe(name):
    """`metal` is another boot of the machine that all the others are on."""
    return BoundTarget(name, "metal" if name == "metal" else "esxi", "m1", VOLUMES, ["fio"], is_vm=name != "metal")


def labels_of(spec):
    workload = WORKLOADS[spec.workload]
    names = {role: spec.volumes.get(role, spec.volumes.get("data", "ssd")) for role in workload.volume_roles}
    volumes = {
        role: VolumeUse(name=name, kind="directory", path=f"/{name}", storage=VOLUMES[name])
        for role, name in names.items()
    }
    with refusing():
        labels = make_recipe(workload, spec.params, Placement(spec.target, None, volumes)).labels
    together = {"vm_count": str(len(spec.together) + 1)} if spec.together else {}
    return {"platform": "native" if spec.target == "metal" else "esxi"} | labels | together | spec.labels


def expanded(experiment="", rest="", scale="full", **bindings):
    plan = read_plan(plan_text(experiment, rest))
    return plan, expand(plan, scale, bind(plan, {"vm": "a"} | bindings, describe), labels_of)
