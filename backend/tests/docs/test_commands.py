"""The commands, make targets and links that the manual shows exist."""

import re
import shlex
from collections import Counter
from itertools import pairwise, takewhile
from urllib.parse import unquote, urlsplit

import pytest
from typer.main import get_command

from backend.tests.docs.pages import PAGES, ROOT, tokens
from pmemdash.cli.main import app

CLI = get_command(app)
TARGETS = set(re.findall(r"^([a-z][\w-]*):(?!=)", (ROOT / "Makefile").read_text(), re.MULTILINE))
PMEMDASH = r"(?:(?<![\w./-])|bin/)pmemdash +|docker compose run (?:-\S+ )*(?=admin )"  # the service `admin` is the same
MAKE = r"(?<![\w./-])make +"
PLACEHOLDER = re.compile(r"[A-Z_]+|\.\.\.")


def code_lines(page):
    for token in tokens(page):
        if token.type in ("code_inline", "code_block") or (token.type == "fence" and token.info != "python"):
            for line in token.content.replace("\\\n", " ").splitlines():
                yield re.sub(r"(^|\s)#.*", "", line)


def calls(page, program):
    """The words after each mention of the program, up to a pipe, a redirection or the next command."""
    for line in code_lines(page):
        for mention in re.finditer(program, line):
            words = shlex.shlex(line[mention.end() :], posix=True, punctuation_chars=True)
            words.whitespace_split = True
            yield list(takewhile(lambda word: not re.fullmatch(r"[|&;<>()]+", word), words))


def fault_in(arguments):
    command, name, words = CLI, "pmemdash", iter(arguments)
    for word in words:
        if re.match(r"--?[a-zA-Z]", word):
            spelling, has_value, _ = word.partition("=")
            option = next((one for one in command.params if spelling in (*one.opts, *one.secondary_opts)), None)
            if option is None and spelling != "--help":
                return f"{name} has no option {spelling}"
            if option and not option.is_flag and not has_value:
                next(words, None)
        elif hasattr(command, "commands"):
            if PLACEHOLDER.fullmatch(word):
                break
            if word not in command.commands:
                return f"{name} has no command {word}"
            command, name = command.commands[word], f"{name} {word}"
    return None


def wrong_commands(page):
    return [fault for words in calls(page, PMEMDASH) if (fault := fault_in(words))]


def wrong_targets(page):
    named = (word for words in calls(page, MAKE) for word in words if "=" not in word and not word.startswith("-"))
    return [f"make has no target {word}" for word in named if word not in TARGETS and not PLACEHOLDER.fullmatch(word)]


def anchors(page):
    """As GitHub makes them."""
    seen = Counter()
    for opening, heading in pairwise(tokens(page)):
        if opening.type == "heading_open":
            text = "".join(part.content for part in heading.children)
            slug = re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-")
            yield f"{slug}-{seen[slug]}" if seen[slug] else slug
            seen[slug] += 1


def links(page):
    for token in tokens(page):
        if token.type in ("link_open", "image"):
            yield token.attrs.get("href") or token.attrs["src"]
        elif token.type in ("html_block", "html_inline"):
            yield from re.findall(r'\b(?:href|src|srcset)="([^"]+)"', token.content)


def wrong_links(page):
    faults = []
    for link in links(page):
        parts = urlsplit(link)
        if parts.scheme:
            continue
        target = (page.parent / unquote(parts.path)).resolve() if parts.path else page
        if not target.exists():
            faults.append(f"no file for {link}")
        elif parts.fragment and target.suffix == ".md" and unquote(parts.fragment) not in anchors(target):
            faults.append(f"no heading for {link}")
    return faults


def faults_of(page):
    return wrong_commands(page) + wrong_targets(page) + wrong_links(page)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_what_a_page_names_exists(page):
    assert faults_of(page) == []


def test_the_readme_leads_to_every_page():
    readme, *others = PAGES
    assert {f"docs/{page.name}" for page in others} - set(links(readme)) == set()


def test_the_page_on_the_command_line_lists_every_command():
    section = (ROOT / "docs/cli.md").read_text(encoding="utf-8").split("\n## Commands\n")[1].split("\n## ")[0]
    first_cells = " ".join(re.findall(r"^\|([^|]+)\|", section, re.MULTILINE))
    assert set(re.findall(r"`([^`]+)`", first_cells)) == set(CLI.commands)


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("Use `pmemdash launch`.", "pmemdash has no command launch"),
        ("| A |\n|---|\n| `pmemdash host ad` |", "pmemdash host has no command ad"),
        ("```sh\npmemdash run fio --wait \\\n  --targte local\n```", "pmemdash run has no option --targte"),
        ("```sh\nA=1 .venv/bin/pmemdash up --wait=1\n```", "pmemdash up has no option --wait"),
        ("1. Then:\n\n   ```sh\n   true && pmemdash status -x\n   ```", "pmemdash status has no option -x"),
        ("`docker compose run --rm -T admin backup - --force`", "pmemdash admin backup has no option --force"),
        ('`make JOBS=2 lint tset ARGS="-k fio"`', "make has no target tset"),
        ("[a](absent.md)", "no file for absent.md"),
        ("![a](absent.png)", "no file for absent.png"),
        ('<img src="absent.png">', "no file for absent.png"),
        ("# Here\n[a](page.md#there)", "no heading for page.md#there"),
        ("```sh\n# comment\n```\n[a](#comment)", "no heading for #comment"),
    ],
)
def test_a_mistake_is_found(tmp_path, text, fault):
    (tmp_path / "page.md").write_text(text)
    assert faults_of(tmp_path / "page.md") == [fault]


@pytest.mark.parametrize(
    "text",
    [
        "pmemdash helps to make sense of it: `pmemdash COMMAND --help`.",
        "```sh\npmemdash runs --search --odd | jq -r .  # or pmemdash nothing\n```",
        "# From `up`, to Compose\n# Twice\n# Twice\n[a](#from-up-to-compose) [b](#twice-1) [c](https://example.org/x)",
    ],
)
def test_what_only_looks_like_a_mistake_passes(tmp_path, text):
    (tmp_path / "page.md").write_text(text)
    assert faults_of(tmp_path / "page.md") == []
