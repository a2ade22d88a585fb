from testing.waiting import ok


def test_a_study_goes_once_its_plan_has_ended_and_its_schedules_stay_off(stage, client):
    stage.apply()
    schedule = ok(client.post("/studies/s/schedules", json={"cron": "0 2 1 1 *"}), 201)
    assert ok(client.delete("/studies/s"), 409)["code"] == "plan_unfinished"
    assert ok(client.get("/studies/s/schedules"))[0]["enabled"]
    stage.act("cancel")

    ok(client.delete("/studies/s"))

    assert ok(client.get("/executions")) == []
    assert ok(client.get(f"/executions/{stage.id}"), 404)["code"] == "study_in_bin"
    assert ok(client.patch(f"/schedules/{schedule['id']}", json={"enabled": True}), 404)["code"] == "study_in_bin"
    ok(client.post("/bin/studies/s/restore"))
    (stopped,) = ok(client.get("/studies/s/schedules"))
    assert (stopped["enabled"], stopped["next_times"]) == (False, [])
    assert ok(client.get(f"/executions/{stage.id}"))["status"] == "cancelled"


def test_neither_saving_nor_applying_replaces_a_plan_unseen(stage, client):
    first = stage.request()["text"]
    ok(client.post("/studies", json={"name": "s"}))
    ok(client.put("/studies/s/plan", json={"text": first}))
    ok(client.put("/studies/s/plan", json={"text": first + "# theirs", "previous_text": first}))
    mine = {"text": first + "# mine", "previous_text": first}
    assert ok(client.put("/studies/s/plan", json=mine), 409)["code"] == "text_changed"
    assert ok(client.post("/executions", json=stage.request() | mine), 409)["code"] == "text_changed"
    assert ok(client.get("/studies/s/plan"))["text"].endswith("# theirs")
    assert ok(client.get("/executions")) == []
