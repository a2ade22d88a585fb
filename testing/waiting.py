"""Waiting for what workers do, with a limit."""

import time

FINAL = ("succeeded", "failed", "cancelled")


def eventually(probe, timeout_s=60, what="the condition", longest_pause_s=0.25):
    """Call `probe` until it gives something true, and return that."""
    began = time.monotonic()
    while not (result := probe()):
        waited_s = time.monotonic() - began
        assert waited_s < timeout_s, f"{what} did not come about in {timeout_s} s"
        time.sleep(min(0.02 + waited_s / 10, longest_pause_s))  # a probe takes the CPU from what it waits for
    return result


def ok(response, status=None):
    assert response.status_code == status if status else response.is_success, response.text
    return response.json() if response.content else None


def run_when(client, run_id, condition, timeout_s=90, longest_pause_s=0.25):
    """The run's document, once `condition` holds for it."""
    seen = {}

    def probe():
        seen.update(ok(client.get(f"/runs/{run_id}")))
        return condition(seen)

    try:
        eventually(probe, timeout_s, "the run's state", longest_pause_s)
    except AssertionError as error:
        raise AssertionError(
            f"{error}: {[seen.get(key) for key in ('status', 'step', 'waiting_for', 'failure')]}"
        ) from None
    return seen


def finished_run(client, run_id, timeout_s=90):
    """An end cannot be missed, so this asks less often."""
    return run_when(client, run_id, lambda run: run["status"] in FINAL and run["step"] is None, timeout_s, 0.7)


def finished_job(client, job, timeout_s=60):
    def probe():
        current = ok(client.get(f"/jobs/{job['id']}"))
        return current["finished_at"] and current

    return eventually(probe, timeout_s, "the end of the job")
