"""The miss rates of the DRAM cache, from pcm-memory's near-memory columns."""

from dataclasses import dataclass

import numpy as np

from pmemdash.formats.base import Parsed
from pmemdash.formats.memory.pcm_samples import Column
from pmemdash.formats.memory.text import MEGA
from pmemdash.formats.source import Source
from pmemdash.metrics.memory import WEIGHTED_BY
from pmemdash.metrics.records import Finding, Floats, Layer, Series, TimeAxis

_LINE_BYTES = 64
_CHANNELS_PER_CONTROLLER = 3  # on Skylake and Cascade Lake, the only CPUs with a read hit rate
_HIGHEST_HIT_RATE = 1.05  # hits and reads come from two counters that are not read at one instant
_READ_STEP = 1.0  # percent: the hit rate has two decimals
_COUNT_STEP = 0.01 * MEGA
_LEAST_FETCHED = 0.5


@dataclass(frozen=True, slots=True)
class _Part:
    device: str
    percent: Floats
    weight: Floats  # the accesses per second behind each sample


def add_miss_rates(columns: dict[Column, Floats], axis: TimeAxis, source: Source, parsed: Parsed) -> None:
    sockets = sorted({column.socket for column in columns if column.socket is not None})
    reads = [part for socket in sockets for part in _controllers(columns, socket, source, parsed)]
    accesses = [part for socket in sockets if (part := _socket(columns, socket))]
    for metric, found in (("dram_read_miss_rate", reads), ("dram_access_miss_rate", accesses)):
        parts = [part for part in found if (part.weight > 0).any()]
        if not parts:
            continue
        weight = np.sum([np.nan_to_num(part.weight) for part in parts], axis=0)
        misses = np.sum([np.nan_to_num(part.weight * part.percent / 100) for part in parts], axis=0)
        system = _Part("system", _share(misses, weight), weight)
        for part in (*parts, system):
            labels = {"source": "pcm", "device": part.device}
            layer: Layer = "total" if part is system else "whole"
            step = _READ_STEP if found is reads else 100 * _COUNT_STEP / float(part.weight[part.weight > 0].mean())
            parsed.series.append(Series(metric, axis, part.percent, labels, step, layer))
            parsed.series.append(Series(WEIGHTED_BY[metric], axis, part.weight, dict(labels), layer=layer))
        _check_memory_mode(columns, float(misses.sum()), parsed)


def _share(part: Floats, whole: Floats) -> Floats:
    return np.asarray(np.divide(100 * part, whole, out=np.full(len(whole), np.nan), where=whole > 0))


def _socket(columns: dict[Column, Floats], socket: int) -> _Part | None:
    hits, misses = columns.get(Column("hits", "", socket)), columns.get(Column("misses", "", socket))
    if hits is None or misses is None:
        return None
    return _Part(f"socket{socket}", _share(misses, hits + misses), (hits + misses) * MEGA)


def _controllers(columns: dict[Column, Floats], socket: int, source: Source, parsed: Parsed) -> list[_Part]:
    own = {column: values for column, values in columns.items() if column.socket == socket}
    rates = {column.unit: values for column, values in own.items() if column.quantity == "hit_rate"}
    total = own.get(Column("dram", "read", socket))
    if not rates or total is None:
        return []
    reads = {controller: np.zeros(len(total)) for controller in rates}
    for column, values in own.items():
        if column[:2] == ("dram", "read") and column.unit is not None:
            controller = column.unit // _CHANNELS_PER_CONTROLLER
            if controller in reads:
                reads[controller] += np.nan_to_num(values)
    if not np.allclose(np.sum(list(reads.values()), axis=0), np.nan_to_num(total), rtol=0.02, atol=0.05):
        # Without channels, a rate of 0 can only be read as a controller with no traffic.
        busy = np.maximum(np.sum([rate > 0 for rate in rates.values()], axis=0), 1)
        reads = {controller: np.where(rate > 0, total / busy, 0.0) for controller, rate in rates.items()}
        message = (
            "pcm-memory gave no reads for each channel, so the miss rate takes a socket's controllers to be equally "
            "busy, and a hit rate of 0 to mean no traffic. Record without -nc."
        )
        _note(parsed, Finding("miss_rate_weights_assumed", "info", message))

    parts = []
    for number, rate in rates.items():
        if (rate > _HIGHEST_HIT_RATE).any():
            source.warn("Hit rates above 1 were left out of the miss rate.")
        weight = np.where(rate <= _HIGHEST_HIT_RATE, reads[number] * MEGA / _LINE_BYTES, np.nan)
        percent = np.where(weight > 0, 100 * np.maximum(1 - rate, 0), np.nan)
        parts.append(_Part(f"socket{socket}/controller{number}", percent, weight))
    return parts


def _check_memory_mode(columns: dict[Column, Floats], misses: float, parsed: Parsed) -> None:
    """In Memory Mode each miss fetches a line from PMEM. With far fewer PMEM reads than misses, DRAM is no cache."""
    pmem = [
        values
        for column, values in columns.items()
        if column[:2] == ("pmem", "read") and column.socket is not None and column.unit is None
    ]
    fetched = float(np.nansum(pmem)) * MEGA / _LINE_BYTES
    if pmem and (not fetched or fetched < misses * _LEAST_FETCHED):
        message = (
            "pcm-memory saw too few PMEM reads for DRAM to be their cache, so the machine was idle or not in Memory "
            "Mode. Its miss rate then means nothing: do not report it."
        )
        _note(parsed, Finding("not_memory_mode", "warning", message))


def _note(parsed: Parsed, finding: Finding) -> None:
    if finding not in parsed.findings:
        parsed.findings.append(finding)
