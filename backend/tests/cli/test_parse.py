import json

import pytest


def test_gives_fios_own_figures_with_no_server(offline, captures):
    own = json.loads((captures / "run/fio.json").read_text())["jobs"][0]["read"]["iops"]
    fio, iostat = offline.json("parse", captures / "run/fio.json", captures / "run/iostat.txt")
    assert (fio["format"], fio["error"], iostat["format"]) == ("fio", None, "iostat")
    [iops] = [one for one in fio["measurements"] if one["metric"] == "iops" and one["labels"]["direction"] == "read"]
    assert (iops["value"], iops["unit"], iops["bound"]) == (pytest.approx(own), "1/s", None)
    assert iostat["series"][0]["count"] > 0
    assert f"direction=read {own:.0f}/s" in offline("parse", captures / "run/fio.json").words


def test_a_bad_file_is_status_1_and_sinks_no_other(offline, captures):
    (offline.folder / "junk").write_text("not a result\n")
    junk, missing, good = offline.json("parse", "junk", "missing", captures / "run/fio.json", status=1)
    assert junk["error"].startswith("junk")
    assert "No such file" in missing["error"]
    assert good["measurements"]


def test_reads_a_pipe(offline, captures):
    [report] = offline.json("parse", "/dev/stdin", input=(captures / "run/fio.json").read_text())
    assert report["format"] == "fio"


def test_hints_reach_the_parser_and_wrong_ones_are_refused(offline, captures):
    file = captures / "run/fio.json"
    assert offline.json("parse", file, "--hint", "format=iostat", status=1)[0]["error"]
    assert "date_order" in offline.json("parse", file, "--hint", "timezone=UTC", status=2)["detail"]
    assert "interval" in offline.json("parse", file, "--hint", "interval=-1", status=2)["detail"]


def test_a_bound_is_shown_as_one(offline):
    (offline.folder / "iostat.txt").write_text(
        "Device r/s w/s rkB/s wkB/s r_await w_await %util\npmem0 50000.00 0.00 200000.00 0.00 0.00 0.00 90.00\n"
    )
    assert "50,000/s 195 MiB/s < 10 µs" in offline("parse", "iostat.txt").words
    assert "< 10 \\xb5s" in offline("parse", "iostat.txt", env={"PYTHONIOENCODING": "ascii"}).words


def test_names_are_never_markup_or_escapes(offline, captures):
    name = "[red]a[bold] :smile: \x1b]0;title\x07.json"
    (offline.folder / name).write_bytes((captures / "run/fio.json").read_bytes())
    shown = offline.on_terminal("parse", name, "--all")
    assert "[red]a[bold] :smile: \\x1b]0;title\\x07.json" in shown
    assert "\x1b]" not in shown
    assert "latency_max" in shown
