"""Names for the shell to complete."""

import re
from collections.abc import Callable

from pmemdash.cli.connection import connect
from pmemdash.cli.errors import CommandError

VARIABLE = "_PMEMDASH_COMPLETE"  # the shell's script sets it when it asks
_ANSWER_S = 2
_PLAIN = re.compile(r"[\w.@+-]+")  # Bash puts a name on the command line unquoted


def names_at(path: str) -> Callable[[str], list[str]]:
    def complete(incomplete: str) -> list[str]:
        try:
            listed = connect().get(path, query={"limit": 500}, timeout_s=_ANSWER_S)
        except CommandError:
            return []
        names = [item["name"] for item in (listed if isinstance(listed, list) else listed["items"])]
        return [name for name in names if name.startswith(incomplete) and _PLAIN.fullmatch(name)]

    return complete
