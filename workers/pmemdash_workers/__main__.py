"""python -m pmemdash_workers worker | ingest | scheduler | health KIND"""

import argparse
import re
import sys

from pmemdash.startup import collect_garbage_less_often


def _site(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._-]*", text):
        raise argparse.ArgumentTypeError(f"{text!r} is not the name of a site. For several, repeat --site")
    return text


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m pmemdash_workers")
    kinds = parser.add_subparsers(dest="kind", required=True)
    worker = kinds.add_parser("worker", help="run benchmarks and jobs on the hosts of some sites")
    worker.add_argument("--site", type=_site, action="append", help="repeat it for several; `default` unless given")
    worker.add_argument("--threads", type=_count, default=32)
    kinds.add_parser("ingest", help="parse files").add_argument("--processes", type=_count, default=2)
    kinds.add_parser("scheduler", help="make up for lost messages and dead workers")
    health = kinds.add_parser("health", help="exit 0 if that process touches its file in PMEMDASH_PULSE_DIR")
    health.add_argument("of", choices=("worker", "ingest", "scheduler"))
    return parser.parse_args()


def main() -> None:
    """Each kind imports only what it needs: a health check runs every few seconds."""
    collect_garbage_less_often()
    arguments = _arguments()
    if arguments.kind == "health":
        from pmemdash_workers.pulse import is_beating

        sys.exit(0 if is_beating(arguments.of) else 1)

    from pmemdash.core.logs import set_up_logging
    from pmemdash.core.settings import exit_if_settings_are_wrong

    exit_if_settings_are_wrong()
    set_up_logging()
    from pmemdash_workers.revision_guard import exit_on_other_schema

    exit_on_other_schema()
    from pmemdash.core.outages import limit_idle_transactions
    from pmemdash.core.settings import get_settings

    # Ingest may compute for minutes in the middle of a transaction.
    limit_idle_transactions(get_settings().lease_s * (40 if arguments.kind == "ingest" else 2))
    if arguments.kind == "scheduler":
        from pmemdash_workers.scheduler import run_scheduler

        run_scheduler()
        return

    from pmemdash.core.queue import DEFAULT_SITE
    from pmemdash.core.secrets import get_cipher
    from pmemdash_workers.priority import give_way
    from pmemdash_workers.serving import serve

    if arguments.kind == "ingest":
        give_way(get_settings().ingest_nice)
        # Processes, so that a file which exhausts memory takes down only its own parser.
        serve("ingest", [], "prefork", arguments.processes)
    else:
        get_cipher()
        serve("worker", sorted(set(arguments.site or [DEFAULT_SITE])), "threads", arguments.threads)


if __name__ == "__main__":
    main()
