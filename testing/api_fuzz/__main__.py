"""Exits with 1 if a request causes a 5xx, breaks a later GET, or makes the API contact anything."""

import argparse
import logging
import random
import re
import sys
import time
from collections import Counter

from schemathesis import GenerationMode

from pmemdash.app import API
from pmemdash.startup import collect_garbage_less_often
from testing.api_fuzz.calls import operations_of
from testing.api_fuzz.generated import Generator
from testing.api_fuzz.good import candidates, with_plan_as_data, with_plan_as_text, with_workload
from testing.api_fuzz.instance import filled_instance
from testing.api_fuzz.judging import Judge
from testing.api_fuzz.nasty import nasty_calls, nasty_headers
from testing.api_fuzz.shapes import Shapes

_WITH_HEADERS = ("get_auth_state", "create_study", "inspect_files")


def say(line):
    sys.stdout.write(f"{line}\n")
    sys.stdout.flush()


def _options():
    parser = argparse.ArgumentParser("make fuzz-api", description=__doc__)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument("--examples", type=int, default=25, help="Schemathesis's valid cases for each operation")
    parser.add_argument("--invalid", type=int, default=10, help="its invalid cases for each operation")
    parser.add_argument("--nasty", type=int, default=sys.maxsize, help="the most nasty values for each operation")
    parser.add_argument("--reads", type=int, default=6, help="the most GETs after each change that is accepted")
    parser.add_argument("--only", default="", help="a regular expression for the operations' ids")
    return parser.parse_args()


def _nasty(good, shapes, client):
    calls, name = nasty_calls(good, shapes), good.operation.name
    if name in _WITH_HEADERS:
        calls += nasty_headers(good)
    if name == "launch_runs":
        for workload in client.get(f"{API}/workloads").json():
            calls += nasty_calls(with_workload(good, workload), shapes.knowing(workload["params_schema"]))
    if name == "apply_plan":
        schema = client.get(f"{API}/plan-schema").json()
        calls += map(with_plan_as_text, nasty_calls(with_plan_as_data(good, schema), shapes.knowing(schema)))
    return calls


def _calls(goods, shapes, generator, client, options):
    """The nasty values come first, since they find the most."""

    def rng_for(good):  # its own, so that --only repeats an operation's requests
        return random.Random(f"{options.seed} {good.operation.name}")

    for good in goods:
        nasty = _nasty(good, shapes, client)
        yield from (("Nasty values", call) for call in rng_for(good).sample(nasty, min(options.nasty, len(nasty))))
    for good in goods:
        for mode, count in ((GenerationMode.POSITIVE, options.examples), (GenerationMode.NEGATIVE, options.invalid)):
            if count:
                yield from (("Schemathesis", call) for call in generator.calls(good, mode, count, rng_for(good)))


def _share(statuses):
    succeeded = sum(count for status, count in statuses.items() if status < 300)
    return f"{statuses.total()} requests, {succeeded / statuses.total():.0%} with a 2xx"


def main():
    options = _options()
    say(f"Seed {options.seed}")
    collect_garbage_less_often()
    logging.disable()
    with filled_instance() as (client, document, values):
        shapes, generator = Shapes(document, values), Generator(document)
        judge = Judge(client, random.Random(options.seed), options.reads)
        goods = []
        for operation in operations_of(document):
            good, refusal = judge.first_good(candidates(operation, shapes, values))
            goods += [good] if re.search(options.only, operation.name) else []
            if refusal:
                say(f"Never succeeds: {operation.name}: {refusal[:300]}")
        for number, (kind, call) in enumerate(_calls(goods, shapes, generator, client, options), 1):
            known = set(judge.faults)
            judge.judge(call, kind)
            for origin in sorted(judge.faults.keys() - known):
                say(f"Found: {origin}\n    {judge.faults[origin][0]}")
            if number % 500 == 0:
                say(f"{number}: {kind} for {call.operation.name}, after {time.process_time():.0f} s of CPU")
    for kind, statuses in judge.statuses.items():
        say(f"{kind}: {_share(statuses)}")
    for origin, calls in judge.faults.items():
        say(f"{len(calls)} times: {origin}\n    {calls[-1]}")
    everything = sum(judge.statuses.values(), Counter())
    say(
        f"{len(goods)} operations, {_share(everything)}, {len(judge.faults)} faults, {time.process_time():.0f} s of CPU"
    )
    return bool(judge.faults)


sys.exit(main())
