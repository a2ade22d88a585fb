# ruff: noqa: RUF001
"""The perfmon counters in the metric catalogue, by their English, German, French, Spanish and Russian names."""

import re
from dataclasses import dataclass
from typing import Literal

from pmemdash.formats.pdh import Counter

Kind = Literal["physical", "logical", "processor information", "processor", "memory", "databases", "statistics"]


@dataclass(frozen=True, slots=True)
class Meaning:
    metric: str
    direction: str | None = None
    scale: float = 1.0
    complement: bool = False  # the metric is 100 minus the counter


def _plain(name: str) -> str:
    return name.strip().casefold().replace("’", "'")


def _by_name(meanings: dict[Meaning, str]) -> dict[str, Meaning]:
    return {_plain(name): meaning for meaning, names in meanings.items() for name in names.split("|")}


_OBJECTS: dict[Kind, str] = {
    "physical": "PhysicalDisk|Physikalischer Datenträger|Disque physique|Disco físico|Физический диск",
    "logical": "LogicalDisk|Logischer Datenträger|Disque logique|Disco lógico|Логический диск",
    "processor information": "Processor Information|Prozessorinformationen|Informations sur le processeur"
    "|Información del procesador|Сведения о процессоре",
    "processor": "Processor|Prozessor|Processeur|Procesador|Процессор",
    "memory": "Memory",
}
_KINDS = {_plain(name): kind for kind, names in _OBJECTS.items() for name in names.split("|")}
_SQL_SERVER = re.compile(r"(?:SQLServer|MSSQL\$(?P<server>[^:]+)):(?P<object>Databases|SQL Statistics)", re.IGNORECASE)

_DISK = _by_name(
    {
        Meaning("iops"): "Disk Transfers/sec|Übertragungen/s|Transferts disque/s|Transferencias de disco/s"
        "|Обращений к диску/с",
        Meaning("iops", "read"): "Disk Reads/sec|Lesevorgänge/s|Lectures disque/s|Lecturas de disco/s"
        "|Обращений чтения с диска/с",
        Meaning("iops", "write"): "Disk Writes/sec|Schreibvorgänge/s|Écritures disque/s|Escrituras en disco/s"
        "|Escrituras de disco/s|Обращений записи на диск/с",
        Meaning("bandwidth"): "Disk Bytes/sec|Bytes/s|Octets disque/s|Bytes de disco/s"
        "|Скорость обмена с диском (байт/с)",
        Meaning("bandwidth", "read"): "Disk Read Bytes/sec|Bytes gelesen/s|Lectures disque, octets/s"
        "|Bytes de lectura de disco/s|Скорость чтения с диска (байт/с)",
        Meaning("bandwidth", "write"): "Disk Write Bytes/sec|Bytes geschrieben/s|Écritures disque, octets/s"
        "|Bytes de escritura en disco/s|Скорость записи на диск (байт/с)",
        Meaning("latency_mean"): "Avg. Disk sec/Transfer|Mittlere Sek./Übertragung|Moyenne disque s/transfert"
        "|Promedio de segundos de disco/transferencia|Среднее время обращения к диску (с)",
        Meaning("latency_mean", "read"): "Avg. Disk sec/Read|Mittlere Sek./Lesevorgänge|Moyenne disque s/lecture"
        "|Promedio de segundos de disco/lectura|Среднее время чтения с диска (с)",
        Meaning("latency_mean", "write"): "Avg. Disk sec/Write|Mittlere Sek./Schreibvorgänge"
        "|Moyenne disque s/écriture|Promedio de segundos de disco/escritura|Среднее время записи на диск (с)",
        Meaning("request_size"): "Avg. Disk Bytes/Transfer|Mittlere Bytes/Übertragung"
        "|Moyenne disque, octets/transfert|Promedio de bytes de disco/transferencia"
        "|Средний размер одного обмена с диском (байт)",
        Meaning("request_size", "read"): "Avg. Disk Bytes/Read|Mittlere Bytes/Lesevorgang"
        "|Moyenne disque, octets/lecture|Promedio de bytes de disco/lectura",
        Meaning("request_size", "write"): "Avg. Disk Bytes/Write|Mittlere Bytes/Schreibvorgang"
        "|Moyenne disque, octets/écriture|Promedio de bytes de disco/escritura",
        Meaning("queue_length"): "Avg. Disk Queue Length|Durchschnittl. Warteschlangenlänge des Datenträgers"
        "|Longueur moyenne de file d'attente du disque|Longitud promedio de la cola de disco"
        "|Средняя длина очереди диска",
        Meaning("queue_length", "read"): "Avg. Disk Read Queue Length"
        "|Durchschnittl. Warteschlangenlänge der Datenträger-Lesevorgänge"
        "|Longueur moyenne de file d'attente lecture disque|Longitud promedio de cola de lectura de disco",
        Meaning("queue_length", "write"): "Avg. Disk Write Queue Length"
        "|Durchschnittl. Warteschlangenlänge der Datenträger-Schreibvorgänge"
        "|Longueur moyenne de file d'attente écriture disque|Longitud promedio de cola de escritura de disco",
        # `% Disk Time` is the queue length times 100, and no share of time.
        Meaning("device_busy", complement=True): "% Idle Time|Leerlaufzeit (%)|% d'inactivité|% de tiempo inactivo"
        "|Процент времени бездействия",
    }
)
_PROCESSOR = _by_name(
    {
        Meaning("cpu_busy"): "% Processor Time|Prozessorzeit (%)|% temps processeur|% de tiempo de procesador"
        "|% загруженности процессора",
        Meaning("cpu_user"): "% User Time|Benutzerzeit (%)|% temps utilisateur|% de tiempo de usuario"
        "|% работы в пользовательском режиме",
        Meaning("cpu_system"): "% Privileged Time|Privilegierte Zeit (%)|% temps privilégié"
        "|% de tiempo privilegiado|% работы в привилегированном режиме",
        Meaning("cpu_idle"): "% Idle Time|Leerlaufzeit (%)|% d'inactivité|% de tiempo inactivo"
        "|Процент времени бездействия",
    }
)
_DATABASES = _by_name(
    {
        Meaning("throughput"): "Transactions/sec",
        Meaning("log_flushes"): "Log Flushes/sec",
        Meaning("log_flush_bandwidth"): "Log Bytes Flushed/sec",
        Meaning("log_flush_waits"): "Log Flush Waits/sec",
        # Totals over all flushes of a sample, and not the latency of one.
        Meaning("log_flush_wait_time", scale=1e-3): "Log Flush Wait Time",
        Meaning("log_flush_write_time", scale=1e-3): "Log Flush Write Time (ms)",
    }
)
_COUNTERS: dict[Kind, dict[str, Meaning]] = {
    "physical": _DISK,
    "logical": _DISK,
    "processor information": _PROCESSOR,
    "processor": _PROCESSOR,
    # Pages Input/sec also counts reads of mapped files, so it is no sign of swapping.
    "memory": _by_name({Meaning("swap_out"): "Pages Output/sec"}),
    "databases": _DATABASES,
    "statistics": _by_name({Meaning("batch_requests"): "Batch Requests/sec"}),
}


@dataclass(frozen=True, slots=True)
class Known:
    kind: Kind
    meaning: Meaning
    server: str | None = None  # a named instance of SQL Server


def look_up(counter: Counter) -> Known | None:
    kind, server = _KINDS.get(_plain(counter.object)), None
    if kind is None and (match := _SQL_SERVER.fullmatch(counter.object)):
        kind, server = "databases" if match["object"].lower() == "databases" else "statistics", match["server"]
    meaning = _COUNTERS[kind].get(_plain(counter.name)) if kind else None
    return Known(kind, meaning, server) if kind and meaning else None
