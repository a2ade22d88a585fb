"""Whether what a block stands for is really in force, as far as a host can tell."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from pmemdash.core.database import Json
from pmemdash.results.environment import mitigation_states

_ON_OR_OFF = {"on": "on", "yes": "on", "true": "on", "off": "off", "no": "off", "false": "off"}


@dataclass(frozen=True)
class Observation:
    holds: bool | None  # None when nothing tells
    sentence: str


def observe(block: Mapping[str, str], target: str, facts: Json | None, under: Json | None) -> Iterator[Observation]:
    """`facts` are TargetFacts, and `under` is a HostEnvironment."""
    for key, value in block.items():
        if key == "bios_profile" and under:
            yield _bios_profile(value, under["host"], under.get("bios_profile"))
        elif key == "mitigations" and value.lower() in _ON_OR_OFF:
            yield _mitigations(_ON_OR_OFF[value.lower()], target, (facts or {}).get("mitigations") or {})
        else:
            yield Observation(None, f"{key}={value} cannot be verified, and is taken on trust.")


def _bios_profile(wanted: str, host: str, recorded: str | None) -> Observation:
    if recorded is None:
        return Observation(None, f"{host} has no BIOS profile on record, so {wanted} is taken on trust.")
    if recorded.casefold() == wanted.casefold():
        return Observation(True, f"The BIOS profile of {host} is on record as {recorded}.")
    advice = "Once it is changed, an admin records that on the host's page or with `pmemdash host edit`."
    return Observation(False, f"The BIOS profile of {host} is on record as {recorded}, not {wanted}. {advice}")


def _mitigations(wanted: str, target: str, words: Mapping[str, str]) -> Observation:
    states = mitigation_states(words)
    if not states:
        return Observation(None, f"{target} does not tell whether its mitigations are {wanted}.")
    if wrong := [name for name, state in states.items() if state != wanted]:
        word = words[wrong[0]].partition(";")[0]
        return Observation(False, f'Mitigations are not {wanted} on {target}: for {wrong[0]} its kernel says "{word}".')
    return Observation(True, f"The kernel of {target} says that its mitigations are {wanted}.")
