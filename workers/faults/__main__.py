"""python -m workers.faults [--seed N] [--count N] [--only NAME] [--short]"""

import argparse
import multiprocessing
import random
import shutil
import signal
import sys
import tempfile
from collections import Counter, deque
from pathlib import Path

from workers.faults.registry import FAULTS
from workers.faults.rounds import play
from workers.faults.world import World


def _arguments():
    parser = argparse.ArgumentParser(prog="make faults ARGS=", description="Strike a throw-away instance with faults.")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6), help="decides order, victims and moments")
    parser.add_argument("--count", type=int, help="how many faults; each of them once unless given")
    parser.add_argument(
        "--only", action="append", choices=FAULTS, metavar="NAME", help=f"repeat it for several: {', '.join(FAULTS)}"
    )
    parser.add_argument("--short", action="store_true", help="fewer processes, and outages of seconds")
    arguments = parser.parse_args()
    if arguments.count is not None and arguments.count < 1:
        parser.error("--count must be at least 1")
    return arguments


def _draw(names, count, seed):
    """Every fault comes once before any comes again."""
    rng, drawn = random.Random(seed), []
    while len(drawn) < count:
        drawn += rng.sample(names, len(names))
    return drawn[:count]


def _say(text):
    print(text, flush=True)  # noqa: T201


def _play_in_one_world(waiting, arguments, tally):
    """A violation ends the world, since every later check would find it again."""
    folder = Path(tempfile.mkdtemp(prefix="pmemdash-faults-"))
    keep = True
    try:
        with World(folder, short=arguments.short) as world:
            while waiting:
                number, name = waiting.popleft()
                verdict = play(world, FAULTS[name], random.Random(f"{arguments.seed} {number}"))
                word = "FAILED" if verdict.violations else "not run" if verdict.not_run else "passed"
                tally[word] += 1
                _say(f"{number:3} {name:32} {word:8}{verdict.seconds:4.0f} s  {verdict.not_run or ''}".rstrip())
                if verdict.violations:
                    _say("\n".join(f"      {sentence}" for sentence in verdict.violations))
                    world.write_run_logs()
                    return
        keep = False
    finally:
        if keep:
            _say(f"      The logs are in {folder}")
        else:
            shutil.rmtree(folder)


def main():
    arguments = _arguments()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    multiprocessing.set_forkserver_preload(["pmemdash.app", "uvicorn", "testing.preloaded"])
    names = arguments.only or list(FAULTS)
    waiting = deque(enumerate(_draw(names, arguments.count or len(names), arguments.seed), 1))
    tally = Counter()
    _say(f"{len(waiting)} faults, with the seed {arguments.seed}")
    while waiting:
        _play_in_one_world(waiting, arguments, tally)
    _say(f"{tally['passed']} passed, {tally['FAILED']} failed, {tally['not run']} not run")
    return 1 if tally["FAILED"] or not tally["passed"] else 0


if __name__ == "__main__":
    sys.exit(main())
