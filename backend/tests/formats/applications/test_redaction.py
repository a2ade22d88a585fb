import io
import json
import tarfile

import pytest

from pmemdash.formats.redaction import redact

# § stands for the secret.
LINES = [
    "hammerdb>diset tpcc pg_pass §",
    'diset connection mssqls_pass "§"',
    "diset connection system_password {§}",
    "diset('tpcc','pg_superuserpass','§')",
    'diset("tpcc", "maria_pass", "§")',
    "Changed tpcc:mysql_pass from § to § for MySQL",
    "Changed connection:mssqls_pass from § to § for MSSQLServer",
    "Value § for tpcc:tpcc_pass is the same as existing value §, no change made",
    " pg_superuserpass    = §",
    "tpcc {pg_user tpcc pg_pass § pg_dbase tpcc} connection {mssqls_uid sa mssqls_pass §}",
    "{'db2_pass': '§', 'db2_dbase': 'tpcc'}",
    "<pg_pass>§</pg_pass>",
    'set password "§" ;# Password for the PostgreSQL user',
    "set systemconnect system/§@oracle ;# Oracle connect string",
    ',"authenticate": "§"',
    "+ sysbench oltp_read_write --mysql-password=§ --threads=4 run",
    "sysbench --pgsql-password='§' run",
    "sysbench --mysql-password=§",
    "memtier_benchmark -s db -a § -t 4",
    "memtier_benchmark --authenticate=§ -t 4",
    "['memtier_benchmark', '-a', '§', '-t', '4']",
    "PGPASSWORD=§ pgbench -c 4",
    "pgbench postgresql://bench:§@db:5432/bench",
    "redis://:§@db",
]
HARMLESS = """ls -a /tmp; memtier_benchmark -t 4 | tee -a memtier.txt
\t\t,"authenticate": ""
"authenticate": "(null)"
["--mysql-password=", "run"]
sysbench --mysql-password= --threads=4
Changed tpcc:pg_user from tpcc to bench for PostgreSQL
 mysql_pass =
 mysql_dbase = tpcc
Set pg_pass before the first pass = 3.
https://example.org:8080/a@b
"""


def redacted(data):
    out = io.BytesIO()
    changed = redact(io.BytesIO(data), out)
    assert changed == bool(out.getvalue())
    return out.getvalue() if changed else None


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("line", LINES)
def test_only_the_secret_changes_and_only_once(line, encoding):
    text = f"größe\r\n{line}\r\nnext line"
    clean = redacted(text.replace("§", "s3cr!é#t").encode(encoding))
    assert clean == text.replace("§", "[redacted]").encode(encoding)
    assert redacted(clean) is None


@pytest.mark.parametrize("line", LINES)
def test_json_around_a_secret_stays_valid(line):
    def wrapped(secret):
        told = line.replace("§", secret)
        return {"one": told, "two": f"{told}\nnext", "n": 1}

    assert json.loads(redacted(json.dumps(wrapped("s3crét")).encode())) == wrapped("[redacted]")


def test_harmless_text_is_left_alone():
    assert redacted(HARMLESS.encode()) is None
    assert redacted(b"") is None


@pytest.mark.parametrize("shift", range(0, 30, 3))
def test_a_secret_on_the_edge_of_a_window(shift):
    before = b"x" * ((1 << 20) - shift)
    assert redacted(before + b" PGPASSWORD=hunter22 y") == before + b" PGPASSWORD=[redacted] y"


def test_an_archive_is_not_broken():
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w") as archive:
        member = tarfile.TarInfo("log")
        member.size = 13
        archive.addfile(member, io.BytesIO(b"PGPASSWORD=x\n"))
    assert redacted(data.getvalue()) is None
