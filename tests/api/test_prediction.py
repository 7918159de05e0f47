import pytest

from sizing.models import Run
from tests.api.test_runs import read
from tests.eventlog.scripted import scripted_log

JOB = {"name": "etl", "conf": {"spark.executor.instances": "2", "spark.executor.cores": "4"}}


@pytest.fixture
def path(api):
    """A profile whose one run took 10 s to start, and then four waves of 15 minutes."""
    path = f"profiles/{api.ok('POST', 'profiles/', {'job': JOB, 'schedule': '0 2 * * *'})['id']}/"
    read(api, api.send("POST", f"{path}runs/", scripted_log([[900_000] * 32])))
    return path


def test_a_profile_is_predicted_at_its_own_size_or_another(api, path):
    def seconds(query=""):
        return api.ok("GET", f"{path}prediction/{query}")["predicted"]["seconds"]["expected"]

    assert [seconds(), seconds("?executors=4"), seconds("?cores=2")] == [3610, 1810, 7210]
    assert api.error("GET", f"{path}prediction/?executors=0")[0] == 400


def test_timings_stay_out_of_summaries_and_a_run_without_them_says_so(api, path):
    assert "packed_timings" in Run.objects.get().get_deferred_fields()
    Run.objects.update(packed_timings=None, stored_at="2030-01-01T00:00:00Z")
    assert api.ok("GET", f"{path}runs/")["count"] == 1
    answer = api.send("GET", f"{path}prediction/", None)
    assert answer.status_code == 422
    assert "stored without its timings" in answer.json()["errors"][0]["message"]


def test_a_plans_duration_follows_the_jobs_size(api, path):
    items = [{"profile": api.ok("GET", path)["id"]}]
    plan = api.ok("POST", "plans/", {"name": "p", "items": items})

    def minutes():
        return api.ok("GET", f"plans/{plan['id']}/")["result"]["items"][0]["duration_minutes"]

    assert minutes() == 61  # the run itself
    api.ok("PATCH", path, {"changes": {"conf": {"spark.executor.instances": "4"}}})
    assert minutes() == 34  # 30.2, and 10%
