import pytest

from pmemdash.cli import members
from pmemdash.cli.errors import Refused
from pmemdash.runs.launch_schemas import NeighbourIn, ServerIn


def test_a_further_server_has_the_firsts_volumes_unless_it_names_its_own():
    given = members.server("b,client=c,log=pmem", {"data": "nvme", "log": "nvme"})

    assert ServerIn(**given) == ServerIn(target="b", client="c", volumes={"data": "nvme", "log": "pmem"})


def test_a_neighbour_has_a_workload_parameters_and_volumes():
    given = members.neighbour("n,fio,rw=write,volume.data=san")

    assert NeighbourIn(**given) == NeighbourIn(
        target="n", workload="fio", params={"rw": "write"}, volumes={"data": "san"}
    )
    with pytest.raises(Refused, match="a target and a workload"):
        members.neighbour("n,rw=write")
