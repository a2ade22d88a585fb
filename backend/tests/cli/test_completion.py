import subprocess

from testing.cli import COMMAND
from testing.texts import HOSTILE
from testing.waiting import ok


def offered(cli, *words):
    """What Bash would offer, with the script that the command installs."""
    script = """
        eval "$(_PMEMDASH_COMPLETE=source_bash pmemdash)"
        COMP_WORDS=(pmemdash "$@") COMP_CWORD=$#
        _pmemdash_completion pmemdash
        printf '%s\\n' "${COMPREPLY[@]}"
    """
    env = cli.env | {"PATH": f"{COMMAND.parent}:{cli.env['PATH']}"}
    done = subprocess.run(["bash", "-c", script, "bash", *words], env=env, capture_output=True, text=True, check=True)
    assert done.stderr == ""
    return done.stdout.split()


def test_commands_complete_with_no_server(offline):
    assert offered(offline, "study", "ap") == ["apply"]
    assert offered(offline, "compare", "--study", "") == []


def test_only_names_that_a_shell_leaves_alone_are_offered(cli, client):
    for name in ("nightly", "n$(id)", HOSTILE):
        ok(client.post("/studies", json={"name": name}))
    assert offered(cli, "upload", "--study", "n") == ["nightly"]
