"""Refreshes against a stand-in API server; tests/system has those against a real one."""

import json
import threading
import zlib
from datetime import timedelta

import pytest
from django.utils import timezone

from sizing.cluster import client
from sizing.models import Cluster, StoredSnapshot, TaskFailures
from sizing.services.clusters import refreshing
from sizing.services.work import polling
from tests.support.client import work_off
from tests.support.fake_api_server import FakeApiServer, write_kubeconfig
from tests.support.objects import namespace, node, pod, quota
from tests.support.programs import free_port

JOB = {
    "namespace": "etl",
    "executor": {"pod_memory": "8Gi", "instances": 20},
    "target": {"cluster": "prod"},
}


@pytest.fixture
def server(configure, tmp_path):
    # The 1,200 pods take all but 400Gi of the node, and come in three pages.
    pods = [pod(f"p{number}", "etl", "a") for number in range(1200)]
    big_node = node("a", cpu="2000", memory="1600Gi")
    big_node["status"]["allocatable"]["pods"] = "2000"
    with FakeApiServer([namespace("etl"), quota("etl", {"pods": "50"}), big_node, *pods]) as fake:
        contexts = {"prod": fake.url, "gone": f"http://127.0.0.1:{free_port()}"}
        configure(kubeconfig=write_kubeconfig(tmp_path / "kubeconfig", **contexts))
        yield fake


def connect(api, context="prod"):
    api.ok("POST", "clusters/", {"name": "prod", "context": context})
    work_off()
    return api.ok("GET", "clusters/prod/")


def refresh(api):
    assert api.send("POST", "clusters/prod/refresh/").status_code == 202
    work_off()
    return api.ok("GET", "clusters/prod/")


def largest_memory(api):
    return api.ok("POST", "size/", JOB)["fit"]["placement"]["largest_executor"]["memory"]


def test_no_cluster_is_contacted_by_a_web_request(api, server):
    assert api.ok("GET", "contexts/") == {"contexts": ["prod", "gone"]}
    api.send("GET", "/clusters/")
    work_off()
    api.ok("POST", "clusters/", {"name": "prod", "context": "prod"})
    api.ok("POST", "size/", JOB)
    assert server.requests == []


def test_only_a_context_of_the_servers_own_kubeconfig_can_be_connected(api, server):
    assert api.error("POST", "clusters/", {"name": "a", "context": "other"})[::2] == (
        400,
        "context",
    )
    assert api.error("POST", "clusters/", {"name": "a", "kubeconfig": "..."}) == (
        400,
        "unknown-field",
        "kubeconfig",
    )


def test_every_page_is_read_and_only_figures_are_kept(api, server):
    assert connect(api)["state"] == "ok"
    assert largest_memory(api) == f"{400 * 1024}Mi"
    assert b"hunter2" not in zlib.decompress(StoredSnapshot.objects.get().packed)


@pytest.mark.parametrize(
    ("status", "code"),
    [
        (401, "unauthorized"),
        (403, "forbidden"),
        (410, "list-expired"),
        (429, "throttled"),
        (500, "server-error"),
    ],
)
def test_a_failure_on_a_later_page_keeps_the_last_good_snapshot(api, server, status, code):
    good = connect(api)
    server.interfere = lambda resource, query: status if "continue" in query else None
    failed = refresh(api)
    assert (failed["state"], failed["error"]["code"], failed["taken_at"]) == (
        "failing",
        code,
        good["taken_at"],
    )
    result = api.ok("POST", "size/", JOB)
    [stale] = [each for each in result["findings"] if each["code"] == "stale-snapshot"]
    assert failed["error"]["message"] in stale["message"]
    assert (StoredSnapshot.objects.count(), TaskFailures.objects.get().count) == (1, 1)


@pytest.mark.parametrize("status", [410, 429])
def test_a_passing_refusal_is_retried_and_counts_no_pod_twice(api, server, status):
    refusals = [status]
    server.interfere = lambda resource, query: (
        refusals.pop() if "continue" in query and refusals else None
    )
    assert connect(api)["state"] == "ok"
    assert (refusals, largest_memory(api)) == ([], f"{400 * 1024}Mi")


def test_without_the_right_to_list_pods_placement_is_not_judged(api, server):
    server.interfere = lambda resource, query: 403 if resource == "pods" else None
    connect(api)
    result = api.ok("POST", "size/", JOB)
    assert (result["fit"]["verdict"], result["fit"]["placement"]) == ("fits", None)
    assert "placement-not-judged" in [each["code"] for each in result["findings"]]


def test_an_unreachable_cluster_says_so(api, server):
    assert connect(api, "gone")["error"]["code"] == "unreachable"


def test_a_silent_cluster_times_out(api, server, monkeypatch):
    monkeypatch.setattr(client, "READ_SECONDS", 0.2)
    release = threading.Event()
    server.interfere = lambda resource, query: release.wait() and None
    try:
        assert connect(api)["error"]["code"] == "timeout"
    finally:
        release.set()


def test_a_context_that_has_left_the_kubeconfig_says_so(api, server, tmp_path):
    connect(api)
    write_kubeconfig(tmp_path / "kubeconfig", other=server.url)
    assert refresh(api)["error"]["code"] == "bad-kubeconfig"


def test_requests_and_messages_do_not_pile_up(api, server):
    connect(api)
    server.requests.clear()
    for _ in range(5):
        api.ok("POST", "clusters/prod/refresh/")
    for _ in range(5):
        refreshing.refresh(Cluster.objects.get().pk)
    assert server.requests.count("nodes") == 1


def test_a_cluster_is_due_again_after_its_interval(api, server):
    connect(api)
    for minutes_ago, is_due in ((4, False), (6, True)):
        Cluster.objects.update(attempted_at=timezone.now() - timedelta(minutes=minutes_ago))
        polling.mark_due(Cluster)
        assert Cluster.objects.get().is_busy == is_due


def test_an_old_uploaded_snapshot_keeps_its_date_and_is_called_stale(api):
    api.ok("POST", "clusters/", {"name": "prod"})
    dated = {"annotations": {"sparkgauge.io/taken-at": "2020-01-02T03:04:05+00:00"}}
    body = json.dumps({"kind": "List", "metadata": dated, "items": [quota("etl", {"pods": "50"})]})
    state = api.ok("POST", "clusters/prod/snapshots/", body)
    assert (state["taken_at"], state["is_stale"]) == ("2020-01-02T03:04:05Z", True)
    assert api.error("POST", "clusters/prod/refresh/")[0] == 409
