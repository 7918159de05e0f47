import json

import pytest

from sizing.core.job.redaction import MASK
from sizing.core.spark.versions import NEWEST
from sizing.models import SourceText
from tests.support.client import work_off
from tests.support.objects import manifest, quota

SECRET_SOURCE = manifest(conf="spark.db.password: hunter2")


@pytest.fixture
def stored(api):
    return api.ok("POST", "profiles/", {"source": SECRET_SOURCE})


def test_a_profile_gets_a_key_a_pinned_version_and_a_result(api):
    profile = api.ok("POST", "profiles/", {"job": {"name": "a", "namespace": "etl"}})
    assert (profile["key"], profile["team"], profile["revision"]) == ("etl/a", "default", 1)
    assert profile["job"]["spark_version"] == NEWEST.name
    assert profile["result"]["executor"]["count"] == 2


def test_a_key_is_unique_in_its_team(api, stored):
    assert api.error("POST", "profiles/", {"source": manifest()}) == (409, "conflict", "key")


def test_only_the_newest_revision_can_be_changed(api, stored):
    path, changes = f"profiles/{stored['id']}/", {"executor": {"instances": 9}}
    assert api.ok("PATCH", path, {"revision": 1, "changes": changes})["revision"] == 2
    assert api.error("PATCH", path, {"revision": 1, "tags": ["x"]}) == (409, "conflict", "revision")
    assert api.ok("GET", path)["result"]["executor"]["count"] == 9


def test_a_secret_is_shown_nowhere_but_in_the_export(api, stored):
    path = f"profiles/{stored['id']}/"
    api.ok("PATCH", path, {"changes": {"conf": {"spark.db.password": "hunter3"}}})
    for route in (
        "profiles/",
        path,
        f"{path}revisions/",
        f"{path}diff/",
        "audit/",
        "profiles/csv/",
        f"/jobs/{stored['id']}/",
        f"/?profile={stored['id']}",
    ):
        response = api.send("GET", route)
        assert response.status_code == 200
        assert "hunter" not in response.text, route
    assert api.send("GET", f"{path}export/kubeflow/").text == SECRET_SOURCE.replace(
        "hunter2", "hunter3"
    )


def test_a_profile_sent_back_as_it_came_keeps_its_secrets(api, stored):
    assert stored["job"]["conf"]["spark.db.password"] == MASK
    path = f"profiles/{stored['id']}/"
    assert api.ok("PUT", path, stored)["job"] == stored["job"]
    assert api.send("GET", f"{path}export/source/").text == SECRET_SOURCE


def test_a_mask_with_nothing_behind_it_is_refused(api, stored):
    assert api.error("POST", "profiles/", {"key": "copy", "job": stored["job"]}) == (
        400,
        "invalid",
        "job",
    )
    edited = stored["source"] + "# edited\n"
    assert api.error("PATCH", f"profiles/{stored['id']}/", {"source": edited})[:2] == (
        400,
        "invalid",
    )


def test_revisions_are_listed_compared_and_restored(api, stored):
    path = f"profiles/{stored['id']}/"
    api.ok("PATCH", path, {"changes": {"conf": {"spark.executor.memory": "6g"}}, "note": "more"})
    assert [(e["revision"], e["note"]) for e in api.ok("GET", f"{path}revisions/")["results"]] == [
        (2, "more"),
        (1, ""),
    ]
    assert api.ok("GET", f"{path}diff/")["differences"] == [
        {"setting": "spark.executor.memory", "old": "4g", "new": "6g"}
    ]
    restored = api.ok("POST", f"{path}revisions/1/restore/")
    assert (restored["revision"], restored["job"]) == (3, stored["job"])
    assert api.send("GET", f"{path}export/changes/").text == "spark.executor.memory=4g\n"


def test_deleting_a_profile_deletes_its_source(api, stored):
    api.ok("DELETE", f"profiles/{stored['id']}/")
    assert not SourceText.objects.exists()
    assert api.error("GET", f"profiles/{stored['id']}/")[0] == 404


@pytest.mark.parametrize(
    ("fields", "field"),
    [
        ({"job": {}}, "key"),
        ({"key": "a", "job": {"driver": {"memory": "1g"}}}, "job.driver.memory"),
        ({"key": "a", "schedule": "61 * * * *"}, "schedule"),
        ({"key": "a", "time_zone": "../etc/passwd"}, "time_zone"),
        ({"key": "a", "cluster": "nowhere"}, "cluster"),
        ({"key": "a", "source": "just words"}, "source"),
        ({"key": "a", "tags": ["a,b"]}, "tags[0]"),
        ({"key": "a", "owner": "me"}, "owner"),
    ],
)
def test_a_bad_profile_names_its_field_and_stores_nothing(api, fields, field):
    assert api.error("POST", "profiles/", fields)[::2] == (400, field)
    assert api.ok("GET", "profiles/")["count"] == 0


def test_a_schedule_comes_from_a_scheduled_application_and_goes_back_into_one(api):
    profile = api.ok(
        "POST",
        "profiles/",
        {"source": manifest(), "schedule": "0 2 * * *", "time_zone": "Asia/Tokyo"},
    )
    scheduled = api.send("GET", f"profiles/{profile['id']}/export/kubeflow-scheduled/").text
    again = api.ok("POST", "profiles/", {"key": "again", "source": scheduled})
    assert (again["schedule"], again["time_zone"]) == ("0 2 * * *", "Asia/Tokyo")


def test_a_new_snapshot_changes_the_verdicts_in_the_list(api, stored):
    api.add_cluster("prod", quota("analytics", {"pods": "10"}))
    assert api.ok("POST", "profiles/aim/", {"cluster": "prod"}) == {"count": 1}
    work_off()
    assert api.ok("GET", "profiles/?verdict=not-fitting")["count"] == 0
    api.ok("POST", "clusters/prod/snapshots/", json.dumps(quota("analytics", {"pods": "2"})))
    work_off()
    [profile] = api.ok("GET", "profiles/?verdict=not-fitting")["results"]
    assert profile["result"]["fit"]["verdict"] == "partial"
