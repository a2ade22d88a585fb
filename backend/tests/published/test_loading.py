from sqlalchemy import delete, select, text, update

from pmemdash import bootstrap
from pmemdash.published.models import PublishedFigure, PublishedValue
from pmemdash.runs.models import Run
from pmemdash.studies.models import Study
from testing.factories import make_run
from testing.waiting import ok

NAME = "Persistent Memory Performance on vSphere 6.7 (2018)"


def contents(db, *, versions=False):
    columns = "xmin::text, *" if versions else "*"
    tables = ("study", "published_figure", "published_value")
    found = [db.execute(text(f"SELECT {columns} FROM {table} ORDER BY id")).all() for table in tables]
    db.commit()
    return found


def test_migrating_loads_four_studies_and_a_second_time_writes_nothing(db):
    bootstrap.migrate()
    first = contents(db, versions=True)

    bootstrap.migrate()

    assert len(first[0]) == 4
    assert contents(db, versions=True) == first


def test_loading_restores_changed_and_missing_values_under_their_ids(db, studies):
    before = contents(db)
    db.execute(update(PublishedValue).values(value=1))
    db.execute(delete(PublishedFigure).where(PublishedFigure.key == "redis"))
    db.add(PublishedFigure(study_id=studies["2018"]["id"], position=99, key="old", title="", sentence="", note=""))
    db.commit()

    bootstrap.migrate()

    assert contents(db) == before


def test_a_teams_study_keeps_its_name_and_runs(db):
    run = make_run(db, study=NAME)
    db.commit()

    bootstrap.migrate()

    named = db.execute(select(Study.name, Study.id == run.study_id).where(Study.name.startswith(NAME)))
    assert dict(named.all()) == {NAME: True, f"{NAME} [2]": False}
    assert db.scalar(select(Study.citation).where(Study.id == run.study_id)) is None


def test_the_blog_post_has_no_author_or_date(studies):
    assert studies.keys() == {"2018", "2019", "2020", "undated"}
    assert "author and date are not known" in studies["undated"]["citation"]


def test_uploads_and_launches_into_a_published_study_are_refused(client, db, studies, tmp_path):
    bootstrap.register_local(disk_dir=tmp_path, ram_dir=None, work_dir=tmp_path)
    table = ("a.csv", b"Storage,IOPS\nnvme,1\npmem,2\n")

    upload = client.post("/uploads", data={"study": NAME}, files=[("file", table)])
    launch = client.post("/runs", json={"study": NAME, "workload": "fio", "target": "local"})

    assert [ok(answer, 409)["code"] for answer in (upload, launch)] == ["published"] * 2
    assert db.scalars(select(Run)).all() == []
