"""python -m workers.lab"""

import argparse
import sys

from workers.lab import lifecycle
from workers.lab.shell import LabError

parser = argparse.ArgumentParser()
parser.add_argument("command", choices=["start", "stop"])
parser.add_argument("--name", default="default")
parser.add_argument("--until-exit-of", type=int)
options = parser.parse_args()
try:
    lifecycle.start(options.name, options.until_exit_of) if options.command == "start" else lifecycle.stop(options.name)
except LabError as error:
    sys.exit(str(error))
