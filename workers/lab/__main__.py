"""python -m workers.lab COMMAND"""

import argparse
import sys

from pmemdash.cli.errors import CommandError, ExitStatus
from workers.lab import commands
from workers.lab.shell import LabError

_COMMANDS = {
    "up": "Start the lab, and register it in the running instance",
    "down": "Unregister the lab, and remove it",
    "status": "Say what is up, and how to log in",
    "start": "Only start the libvirt hosts and the native host",
    "stop": "Only remove the lab",
}


def _parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m workers.lab", description="Hosts to try pmemdash on.")
    choices = parser.add_subparsers(dest="command", required=True)
    for name, summary in _COMMANDS.items():
        command = choices.add_parser(name, help=summary, description=summary)
        command.add_argument("--name", default="default", help="Labs of different names run side by side")
        if name in ("up", "start"):
            command.add_argument("--until-exit-of", type=int, metavar="PID", help="Remove it once this process ends")
        if name == "up":
            command.add_argument("--no-vsphere", action="store_true", help="Leave out the vSphere simulator")
    return parser.parse_args()


def main() -> None:
    options = _parse()
    try:
        match options.command:
            case "up":
                commands.up(options.name, vsphere=not options.no_vsphere, owner_pid=options.until_exit_of)
            case "down":
                commands.down(options.name)
            case "status":
                sys.exit(ExitStatus.FINE if commands.status(options.name) else ExitStatus.FAILED)
            case "start":
                commands.start(options.name, options.until_exit_of)
            case "stop":
                commands.stop(options.name)
    except (LabError, CommandError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(ExitStatus.INTERRUPTED)


if __name__ == "__main__":
    main()
