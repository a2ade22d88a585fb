"""Serves the API and the front end: `python -m pmemdash.serving --host 0.0.0.0 --port 8080`."""

import argparse
import sys
from typing import Any

import uvicorn

from pmemdash.core.logs import log_config, set_up_logging
from pmemdash.core.settings import exit_if_settings_are_wrong
from pmemdash.startup import collect_garbage_less_often


def configure(**options: Any) -> uvicorn.Config:
    exit_if_settings_are_wrong()
    set_up_logging()
    # After each of its queries, a request waits this long for one that computes, such as a large upload.
    sys.setswitchinterval(0.001)
    return uvicorn.Config(
        "pmemdash.app:create_app",
        factory=True,
        log_config=log_config(),  # for the process that a reload starts
        access_log=False,  # the application does both of these itself
        proxy_headers=False,
        **options,
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m pmemdash.serving")
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--port", type=int, default=8080)
    arguments = parser.parse_args()
    collect_garbage_less_often()
    server = uvicorn.Server(configure(host=arguments.host, port=arguments.port, timeout_graceful_shutdown=5))
    server.run()
    raise SystemExit(0 if server.started else 1)


if __name__ == "__main__":
    main()
