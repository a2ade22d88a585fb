"""Takes the passwords that benchmark tools echo out of a file, and leaves every other byte as it is."""

import codecs
import re
from collections.abc import Iterator
from itertools import chain
from typing import BinaryIO

import numpy as np

REDACTED = "[redacted]"

_WINDOW = 1 << 20  # characters searched at a time
_MARGIN = 1 << 14  # read on both sides of a window; longer than any match
_ARCHIVES = (b"PK\x03\x04", b"\x1f\x8b", b"BZh9", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd")
_NO_SECRET = (b"", b"(null)", REDACTED.encode())

# Every group in these patterns is a secret. They may stand inside a JSON string, so a value never takes in a
# closing quote or half of an escape.
_PIECE = r"""(?:[^\x00-\x20"'\\]|\\[^\x00-\x20"nrt]|(?<=\w)["'](?=\w))"""
_BARE = rf"({_PIECE}{{1,999}})"
_IN_QUOTES = r'"((?:[^"\\\r\n]|\\[^\r\n]){0,999})"'
_QUOTED = (
    r'\\"((?:[^"\\\r\n]|\\\\\\"|\\[^"\r\n]){0,999})\\"'
    rf'|(?!"\s*[,:}}\]]){_IN_QUOTES}'
    r"""|(?!'\s*[,:}\]])'((?:[^'"\r\n]|"(?![,:}\]])){0,999})'"""
)
_VALUE = rf"(?:{_QUOTED}|{_BARE})"
_TCL_WORD = rf"(?:\{{([^{{}}\r\n]{{0,999}})\}}|{_QUOTED}|((?:(?!\}}+(?:[\s\"\\]|\Z)){_PIECE}){{1,999}}))"
_TEXT = r'((?:[^"\\\r\n]|\\[^nr\r\n]|"(?![,:}\]\r\n]|\Z)){0,999}?)'
_LINE_END = r'(?=[ \t]*(?:[\r\n]|\Z|\\[nr]|"(?:[,}\]\r\n]|\Z)))'
_GAP = r"[ \t]{1,99}"
_ARGUMENT_GAP = rf"""(?:{_GAP}|\\?["'], ?(?=\\?["']))"""
_KEY = r"(?:tpc[ch]|system|ora|mssqls|mysql|maria|pg|db2|redis|trafodion)_[a-z_]{0,30}pass(?:word)?\b"
_REDIS_TOOL = r"(?:memtier_benchmark|redis-cli|redis-benchmark)"
_SAME_COMMAND = r"(?:[^\r\n|;&\\]|\\\r?\n|\\[^n\r\n]){0,4000}?"

# A pattern is tried only where its word occurs, which keeps files with no secret fast.
_PATTERNS = {
    b"pass": (
        rf"diset{_GAP}\w+{_GAP}{_KEY}{_GAP}(?:\[ ?quotemeta{_GAP}{_TCL_WORD}(?= ?\])|{_TCL_WORD})",
        rf"""{_KEY}\\?["'] ?[,:][ \t]*(?=\\?["'])(?:{_IN_QUOTES}|{_QUOTED})""",
        rf"Changed \w+:{_KEY} from {_TEXT} to {_TEXT}(?: for [\w ]{{1,20}})?{_LINE_END}",
        rf"Changed [\w/]+/{_KEY} from (?:{_QUOTED}) to (?:{_QUOTED})",
        rf"Value {_TEXT} for \w+:{_KEY} is the same as existing value {_TEXT}(?:, no change made|{_LINE_END})",
        rf"{_KEY}[ \t]{{0,99}}= ?(?![ \t]){_TEXT}{_LINE_END}",
        rf"{_KEY} (?!\{{[^{{}}\s]*\}}(?![ }}])){_TCL_WORD}(?= [a-z0-9]+_\w+ | (?:instance|rac|partition) |\}})",
        rf"<{_KEY}>([^<\r\n]{{0,999}})</",
        rf"set (?:superuser_)?password{_GAP}{_TCL_WORD}(?=[ \t]*;#)",
        rf"--(?:mysql|pgsql)-password(?:=|{_GAP}(?!-)){_VALUE}",
    ),
    b"set pwd": (rf"set pwd{_GAP}{_TCL_WORD}(?=[ \t]*;#)",),
    b"connect ": (r"""set (?:system)?connect \\?"?\w+/([^\s"@]{1,999})@""",),
    b"authenticate": (
        rf'"authenticate"\s*:\s*{_IN_QUOTES}',
        r'\\"authenticate\\": ?\\"((?:[^"\\\r\n]|\\[^"\r\n]){0,999})\\"',
        rf"(?m)^authenticate = {_TEXT}{_LINE_END}",
        rf"--authenticate(?:=|{_ARGUMENT_GAP}(?!-)){_VALUE}",
    ),
    b"-a": (rf"""{_REDIS_TOOL}{_SAME_COMMAND}[\s"']-a(?:{_ARGUMENT_GAP}|(?=\w)){_VALUE}""",),
    b"mysql": (rf"\bmysql(?:admin|dump)?\b{_SAME_COMMAND} (?:-p(?![\s-])|--password=){_VALUE}",),
    b"sqlplus": (r"""\bsqlplus(?: -\w+)* ["']?\w+/([^\s"'@]{1,999})""",),
    b"sqlcmd": (rf"\bsqlcmd\b{_SAME_COMMAND} -P ?{_VALUE}",),
    b"assword=": (r"""(?<![\w-])[Pp]assword=([^\s;&"'\\]{1,999})""",),
    b"PGPASSWORD": (rf"PGPASSWORD={_VALUE}",),
    b"MYSQL_PWD": (rf"MYSQL_PWD={_VALUE}",),
    b"REDISCLI_AUTH": (rf"REDISCLI_AUTH={_VALUE}",),
    b"://": (r"""://[^\s:/@"'\\]{0,200}:((?:[^\s/"\\]|\\[u\\]){1,999})@(?=[\w\[/])""",),
}
_RULES = {word: [re.compile(pattern.encode()) for pattern in patterns] for word, patterns in _PATTERNS.items()}


def redact(file: BinaryIO, out: BinaryIO) -> bool:
    """Copy a seekable file to `out` with its secrets replaced. If it has none, write nothing and return False.

    An archive is left alone, since an edit would break it: redact its members. `file` is left at its start.
    """
    file.seek(0)
    head = file.read(4096)
    secrets: Iterator[tuple[int, int]] = iter(())
    encoding = _find_width(head)
    if not head.startswith(_ARCHIVES) and head[257:263] not in (b"ustar\0", b"ustar "):
        secrets = _find_secrets(file, encoding)
    if (first := next(secrets, None)) is not None:
        done = 0
        for start, end in chain([first], secrets):
            if start >= done:
                _copy(file, out, done, start)
                out.write(REDACTED.encode(encoding))
            done = max(done, end)
        _copy(file, out, done, file.seek(0, 2))
    file.seek(0)
    return first is not None


def _find_width(head: bytes) -> str:
    """UTF-16 in either order, or `ascii` for all the encodings in which ASCII takes one byte."""
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if head.startswith(codecs.BOM_UTF16_LE) or (odd > len(head) / 4 and even < odd / 4):
        return "utf-16-le"
    if head.startswith(codecs.BOM_UTF16_BE) or (even > len(head) / 4 and odd < even / 4):
        return "utf-16-be"
    return "ascii"


def _find_secrets(file: BinaryIO, encoding: str) -> Iterator[tuple[int, int]]:
    """The byte ranges of the secrets, by their start. They may overlap."""
    width = 1 if encoding == "ascii" else 2
    for start in range(0, file.seek(0, 2) // width, _WINDOW):
        origin = max(start - _MARGIN, 0)
        file.seek(origin * width)
        text = file.read((_WINDOW + 2 * _MARGIN) * width)
        if width == 2:
            units = np.frombuffer(text, "<u2" if encoding == "utf-16-le" else ">u2", len(text) // 2)
            text = np.minimum(units, 255).astype(np.uint8).tobytes()
        for begin, end in sorted(_search(text)):
            if start <= origin + begin < start + _WINDOW:
                yield (origin + begin) * width, (origin + end) * width


def _search(text: bytes) -> Iterator[tuple[int, int]]:
    for word, rules in _RULES.items():
        for rule in rules if word in text else ():
            for match in rule.finditer(text):
                for group, secret in enumerate(match.groups(b""), 1):
                    if secret not in _NO_SECRET:
                        yield match.span(group)


def _copy(file: BinaryIO, out: BinaryIO, start: int, end: int) -> None:
    file.seek(start)
    while start < end and (data := file.read(min(_WINDOW, end - start))):
        out.write(data)
        start += len(data)
