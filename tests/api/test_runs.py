import io
import json
import zipfile

import pytest

from sizing.models import UploadChunk
from tests.support.client import work_off
from tests.support.programs import ROOT

LOGS = ROOT / "tests/eventlog/logs"
PLAIN = next((LOGS / "spark3-plain").iterdir()).read_text()
CACHE = next((LOGS / "cache-lzf").iterdir()).read_bytes()


def named(name, app_id):
    events = [json.loads(line) for line in PLAIN.splitlines()]
    for event in events:
        if event["Event"] == "SparkListenerApplicationStart":
            event |= {"App Name": name, "App ID": app_id}
    return "".join(json.dumps(event, separators=(",", ":")) + "\n" for event in events)


def read(api, response):
    assert response.status_code == 202, response.content
    work_off()
    return api.ok("GET", f"uploads/{response.json()['id']}/")


@pytest.fixture
def path(api):
    job = {"name": "etl", "conf": {"spark.executor.memory": "16g"}}
    return f"profiles/{api.ok('POST', 'profiles/', {'job': job, 'schedule': '0 2 * * *'})['id']}/"


def test_a_log_is_kept_as_a_summary_once_and_gives_advice(api, path):
    assert api.error("GET", f"{path}advice/")[0] == 404
    statuses = [
        read(api, api.send("POST", f"{path}runs/", CACHE))["results"][0]["status"] for _ in "12"
    ]
    assert (statuses, api.ok("GET", f"{path}runs/")["count"]) == (["created", "updated"], 1)
    assert not UploadChunk.objects.exists()
    advised = api.ok("GET", f"{path}advice/")
    changed = api.ok("PATCH", path, {"changes": advised["changes"]})
    assert changed["result"]["executor"] == advised["proposed"]["executor"]


def test_a_plan_takes_its_duration_from_runs_until_they_are_forgotten(api, path):
    run = read(api, api.send("POST", f"{path}runs/", PLAIN))["results"][0]
    plan = api.ok("POST", "plans/", {"name": "p", "items": [{"profile": run["profile"]}]})
    assert plan["result"]["items"][0]["duration_minutes"] == 1
    assert api.ok("GET", "profiles/?sort=-reserved")["results"][0]["reserved_gib_hours"] > 0
    api.ok("DELETE", f"{path}runs/{run['run']}/")
    assert api.ok("GET", path)["run_minutes"] is None


def test_a_rolling_folder_in_an_archive_is_one_run(api, path):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for part in (LOGS / "rolling").glob("*/*"):
            archive.write(part, part.relative_to(LOGS))
    assert [
        each["status"]
        for each in read(api, api.send("POST", f"{path}runs/", packed.getvalue()))["results"]
    ] == ["created"]


def test_a_bulk_upload_goes_by_the_longest_name_that_matches(api, path):
    api.ok("POST", "profiles/", {"job": {"name": "etl-daily"}})
    logs = {
        "a": named("etl-daily-20261201", "a"),
        "b": named("etl-7", "b"),
        "c": named("unrelated", "c"),
        "d": "not a log",
    }
    results = read(api, api.upload("runs/import/", logs))["results"]
    assert [(each["status"], each["key"]) for each in results] == [
        ("created", "default/etl-daily"),
        ("created", "default/etl"),
        ("skipped", None),
        ("failed", None),
    ]
    [result] = read(
        api, api.upload("runs/import/?pattern=prod.{name}", {"e": named("prod.etl", "e")})
    )["results"]
    assert result["key"] == "default/etl"
    assert api.upload("runs/import/?pattern=x", logs).status_code == 400
