import pytest
from pydantic import SecretStr
from sqlalchemy import func, select, update

from pmemdash.backups import rotation
from pmemdash.core.errors import Conflict
from pmemdash.core.secrets import seal, unseal
from pmemdash.core.settings import get_settings
from pmemdash.embedded.keys import replace_key
from pmemdash.runs.models import Run
from testing.factories import make_run
from testing.filled import fill


def opened(db):
    return {
        str(column): sorted(
            str(unseal(each)) for each in db.scalars(select(column).execution_options(see_bin=True)) if each
        )
        for column in rotation.sealed_columns()
    }


def test_no_secret_is_lost_or_unreadable_meanwhile(client, db, tmp_path, key_file, monkeypatch):
    fill(client, db, tmp_path)
    db.execute(update(Run).values(sealed_password=seal({"password": "p"})).execution_options(see_bin=True))
    db.commit()
    before, replace, calls = opened(db), rotation._replace, []
    old = replace_key(key_file)

    def interrupted(*arguments):
        if calls:
            raise KeyboardInterrupt
        calls.append(arguments)
        return replace(*arguments)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(rotation, "_replace", interrupted)
        rotation.rotate()
    assert opened(db) == before
    total = sum(map(len, before.values()))
    assert rotation.rotate() == rotation.Rotation(encrypted_again=total - 1, already_current=1)
    old.unlink()
    assert opened(db) == before
    assert rotation.rotate() == rotation.Rotation(already_current=total)


def test_the_password_of_a_finished_run_is_not_missed(db, key_file):
    make_run(db, sealed_password=seal({"password": "p"}), finished_at=func.now())
    db.commit()
    replace_key(key_file).unlink()

    assert (rotation.rotate(), rotation.count_unreadable(db)) == (rotation.Rotation(), 0)


def test_a_secret_of_an_unknown_key_is_kept_until_that_key_is_given(db, key_file, monkeypatch):
    run = make_run(db, sealed_password=seal({"password": "p"}))
    db.commit()
    first = key_file.read_text()
    replace_key(key_file).unlink()
    with pytest.raises(Conflict):
        unseal(run.sealed_password)
    assert rotation.rotate().unreadable == {"run": 1}
    monkeypatch.setattr(get_settings(), "old_secret_key", SecretStr(first))
    assert rotation.rotate() == rotation.Rotation(encrypted_again=1)


def test_a_secret_that_is_changed_meanwhile_stays_changed(db, key_file, monkeypatch):
    run = make_run(db, sealed_password=seal({"password": "old"}))
    db.commit()
    replace_key(key_file)
    replace = rotation._replace

    def overtaken(*arguments):
        run.sealed_password = seal({"password": "new"})
        db.commit()
        return replace(*arguments)

    monkeypatch.setattr(rotation, "_replace", overtaken)
    rotation.rotate()
    assert unseal(db.scalar(select(Run.sealed_password))) == {"password": "new"}
