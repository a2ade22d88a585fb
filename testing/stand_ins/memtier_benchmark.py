"""Stands in for memtier_benchmark. It checks its options as version 2 does, and that the server has its keys.

Its figures are those of a written report, and say nothing about the server.
"""

import argparse
import json
import re
import sys
import time
from pathlib import Path

import redis

REPORT = Path(__file__).parents[2] / "backend/tests/formats/applications/fixtures/written-memtier-json.out"


def positive(text):
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError("must be greater than zero")
    return int(text)


def matching(pattern):
    def checked(text):
        if not re.fullmatch(pattern, text):
            raise argparse.ArgumentTypeError(f"must be like {pattern}")
        return text

    return checked


def read_options():
    parser = argparse.ArgumentParser("memtier_benchmark", allow_abbrev=False)
    parser.add_argument("--version", action="version", version="memtier_benchmark 2.1.4")
    for name in ("port", "threads", "clients", "pipeline", "data-size", "key-minimum", "key-maximum", "test-time"):
        parser.add_argument(f"--{name}", type=positive, required=True)
    for name in ("random-data", "distinct-client-seed", "hide-histogram"):
        parser.add_argument(f"--{name}", action="store_true")
    parser.add_argument("--server", choices=["127.0.0.1"], required=True)
    parser.add_argument("--authenticate", required=True)
    parser.add_argument("--ratio", type=matching(r"(?!0:0$)\d+:\d+"), default="1:10")
    parser.add_argument("--print-percentiles", type=matching(r"[\d.]+(,[\d.]+)*"))
    parser.add_argument("--json-out-file", type=Path, required=True)
    return parser.parse_args()


def main():
    options = read_options()
    server = redis.Redis(options.server, options.port, password=options.authenticate)
    for number in (options.key_minimum, options.key_maximum):
        if server.strlen(f"memtier-{number}") != options.data_size:
            sys.exit(f"memtier-{number} does not hold {options.data_size} bytes")
    report = json.loads(REPORT.read_text().replace("-nan", "0"))
    echoed = ("ratio", "pipeline", "data_size", "key_maximum", "authenticate")
    report["configuration"] |= {name: getattr(options, name) for name in echoed}
    report["run information"] |= {"Threads": options.threads, "Connections per thread": options.clients}
    runtime, now_ms = report["ALL STATS"]["Runtime"], int(time.time() * 1000)
    runtime |= {"Start time": now_ms - runtime["Total duration"], "Finish time": now_ms}
    options.json_out_file.write_text(json.dumps(report, indent=1))


if __name__ == "__main__":
    main()
