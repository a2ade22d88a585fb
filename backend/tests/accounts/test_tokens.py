from datetime import timedelta

from sqlalchemy import func, update

from pmemdash.accounts.models import ApiToken
from pmemdash.core.database import transaction
from testing.texts import HOSTILE
from testing.waiting import ok


def create(caller, status=201, **fields):
    return ok(caller.post("/tokens", json={"name": HOSTILE} | fields), status)


def test_a_token_mints_no_stronger_or_longer_one(visitor, signed_in):
    parent = create(signed_in("admin"), scope="write", expires_in_days=10)
    script = visitor(token=parent["token"])
    assert create(script, 403, scope="admin")["code"] == "token_too_strong"
    assert create(script, 403, expires_in_days=11)["code"] == "token_too_long"
    child = create(script)
    assert (child["name"], child["scope"], child["expires_at"]) == (HOSTILE, "write", parent["expires_at"])
    assert create(script, scope="read", expires_in_days=1)["expires_at"] < parent["expires_at"]
    assert create(signed_in("viewer"), 403, scope="write")["code"] == "token_too_strong"


def test_an_expired_token_says_so(visitor, signed_in):
    member = signed_in("member")
    script = visitor(token=create(member, expires_in_days=1)["token"])
    ok(script.get("/runs"))
    with transaction() as db:
        db.execute(update(ApiToken).values(expires_at=func.now() - timedelta(seconds=1)))
    assert ok(script.get("/runs"), 401)["code"] == "token_expired"
    assert ok(script.get("/auth/sign-in"))["user"] is None
    assert ok(member.get("/tokens"))["items"][0]["expired"]


def test_only_admins_list_and_revoke_the_tokens_of_others(visitor, signed_in):
    admin, token = signed_in("admin"), create(signed_in("viewer"))
    for other in (signed_in("member"), visitor(token=create(admin, scope="write")["token"])):
        assert other.get("/tokens?everyone=true").status_code == 403
        assert token["id"] not in other.get("/tokens").text
        assert other.delete(f"/tokens/{token['id']}").status_code == 404
    listed = admin.get("/tokens?everyone=true")
    assert [each["user"]["username"] for each in ok(listed)["items"]] == ["the-admin", "the-viewer"]
    assert token["token"] not in listed.text
    assert admin.delete(f"/tokens/{token['id']}").status_code == 204
    assert visitor(token=token["token"]).get("/runs").status_code == 401
