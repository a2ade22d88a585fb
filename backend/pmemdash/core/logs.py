"""One logging set-up for the API, the workers and the scheduler. Each line names what was being worked on."""

import json
import logging
import logging.config
import re
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from datetime import UTC, datetime
from functools import partial
from types import MappingProxyType
from typing import Any, TypeVar

from pmemdash.core.settings import ProcessSettings

Result = TypeVar("Result")
_ids: ContextVar[Mapping[str, str]] = ContextVar("ids", default=MappingProxyType({}))
_ONE_WORD = re.compile(r"[\w./:@-]+", re.ASCII)


@contextmanager
def working_on(**ids: str) -> Iterator[None]:
    """Puts these ids on every line that is written in the block."""
    token = _ids.set({**_ids.get(), **ids})
    try:
        yield
    except Exception as error:  # uvicorn and Celery log it once it has left the block
        vars(error).setdefault("log_ids", _ids.get())
        raise
    finally:
        _ids.reset(token)


def request_id() -> str | None:
    return _ids.get().get("request_id")


def in_this_context(work: Callable[[], Result]) -> Callable[[], Result]:
    """For another thread, which would start without the ids."""
    return partial(copy_context().run, work)


def fields(**values: object) -> dict[str, object]:
    """For a logger's `extra`."""
    return {"fields": {name: value for name, value in values.items() if value is not None}}


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return json.dumps(self.entry(record), default=str)

    def entry(self, record: logging.LogRecord) -> dict[str, Any]:
        error = record.exc_info[1] if record.exc_info else None
        return {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage().rstrip(),
            **getattr(record, "fields", {}),
            **getattr(error, "log_ids", {}),
            **_ids.get(),
            **({"traceback": self.formatException(record.exc_info)} if record.exc_info and error else {}),
        }


class TextLines(JsonLines):
    """Only the start of a record stands at the start of a line, whatever users' text is in it."""

    def format(self, record: logging.LogRecord) -> str:
        entry = self.entry(record)
        traceback = entry.pop("traceback", "").splitlines()
        start = f"{entry.pop('time')} {entry.pop('level').upper()} {entry.pop('logger')}: {entry.pop('message')}"
        pairs = [f"{name}={_quoted(str(value))}" for name, value in entry.items()]
        return "\n    ".join(map(_printable, [" ".join([start, *pairs]), *traceback]))


def _quoted(value: str) -> str:
    return value if _ONE_WORD.fullmatch(value) else json.dumps(value, ensure_ascii=False)


def _printable(text: str) -> str:
    return text if text.isprintable() else "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def log_config() -> dict[str, Any]:
    """For `logging.config.dictConfig`. Libraries stay at warnings, since their chatter can hold secrets."""
    settings = ProcessSettings()
    level = logging.getLevelNamesMapping()[settings.log_level.upper()]
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"lines": {"()": JsonLines if settings.log_format == "json" else TextLines}},
        "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "lines"}},
        "root": {"handlers": ["stderr"], "level": max(level, logging.WARNING)},
        "loggers": {
            "pmemdash": {"level": level},
            "pmemdash_workers": {"level": level},
            "uvicorn.error": {"level": max(level, logging.INFO)},
            "paramiko": {"level": logging.CRITICAL},  # its errors reach us as exceptions
        },
    }


def set_up_logging() -> None:
    logging.config.dictConfig(log_config())
    logging.captureWarnings(True)
    log = logging.getLogger("pmemdash")
    sys.excepthook = lambda kind, error, traceback: log.critical("The process failed", exc_info=error)
    threading.excepthook = lambda failure: log.error("A thread failed", exc_info=failure.exc_value)
