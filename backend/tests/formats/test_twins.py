"""One execution, reported in two files."""

from backend.tests.formats.reading import FIXTURES, run_file, text_of
from pmemdash.formats.assembly import assemble

BOTH = text_of("fio-all/3.33-mix.out")
START, END = BOTH.index("\n{\n"), BOTH.index("\n}\n") + 3
JSON, TEXT = BOTH[START:END], "\n".join(line for line in (BOTH[:START] + BOTH[END:]).split("\n") if line.count(";") < 9)


def trial_count(files):
    return len(assemble([run_file(text, name) for name, text in files.items()]).trials)


def test_fios_text_beside_its_json_counts_once():
    assembly = assemble([run_file(TEXT, "a.txt"), run_file(JSON, "a.json")])

    [trial] = assembly.trials
    assert "direct" in trial.case  # only the JSON knows it
    assert [finding.code for finding in assembly.findings] == ["repeated_result"]


def test_specjbbs_log_beside_its_raw_file_counts_once():
    folder = FIXTURES.parent / "memory" / "fixtures"

    assert (
        trial_count({name: (folder / name).read_text() for name in ("written-specjbb.log", "written-specjbb.raw")}) == 1
    )


def test_other_figures_or_another_folder_are_another_trial():
    assert trial_count({"a.txt": TEXT, "b.json": text_of("run/fio.json")}) == 2
    assert trial_count({"1/a.txt": TEXT, "2/a.json": JSON}) == 2


def test_another_run_in_another_form_is_not_dropped_in_silence():
    assert run_file(BOTH, "a").parsed.warnings == []
    assert "fio-text" in run_file(text_of("run/fio.json") + TEXT, "a").parsed.warnings[0]
