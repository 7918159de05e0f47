"""What starts a refresh and what follows one, against a stand-in API server."""

from datetime import timedelta

import pytest
from django.utils import timezone

from sizing import tasks
from sizing.models import Cluster, TaskFailures
from sizing.services.work import leases
from tests.support.client import work_off
from tests.support.fake_api_server import FakeApiServer, write_kubeconfig
from tests.support.forms import Visitor
from tests.support.objects import quota


@pytest.fixture
def server(configure, tmp_path):
    with FakeApiServer([quota("etl", {"pods": "9"})]) as fake:
        configure(kubeconfig=write_kubeconfig(tmp_path / "kubeconfig", prod=fake.url))
        yield fake


@pytest.fixture
def visitor(db, server, monkeypatch):
    monkeypatch.setattr(tasks.connection, "close", lambda: None)  # It holds the test's transaction.
    visitor = Visitor()
    visitor.submit("/clusters/connect/", name="prod", context="prod")
    work_off()
    return visitor


def test_jobs_are_judged_again_after_a_refresh(visitor, server):
    visitor.ok("POST", "profiles/", {"job": {"name": "a", "namespace": "etl"}, "cluster": "prod"})
    assert visitor.ok("GET", "profiles/?verdict=fits")["count"] == 1
    server.objects = [quota("etl", {"pods": "0"})]
    visitor.submit("/clusters/prod/refresh/")
    work_off()
    assert visitor.ok("GET", "profiles/?verdict=refused")["count"] == 1


@pytest.mark.parametrize(("minutes_ago", "is_due"), [(4, False), (6, True)])
def test_a_sweep_sends_for_a_cluster_that_is_due(visitor, monkeypatch, minutes_ago, is_due):
    sent = []
    monkeypatch.setattr(leases, "enqueue_on_commit", lambda *message: sent.append(message))
    Cluster.objects.update(attempted_at=timezone.now() - timedelta(minutes=minutes_ago))
    tasks.sweep.run()
    assert sent == [("refresh_cluster", Cluster.objects.get().pk)] * is_due


@pytest.mark.parametrize(
    "step", ["clusters.refreshing.read_snapshot", "profiles.list_columns.invalidate"]
)
def test_an_unexpected_exception_ends_the_refresh(visitor, monkeypatch, step):
    def fail(*_):
        raise KeyError("hunter2")

    good = visitor.ok("GET", "clusters/prod/")
    visitor.submit("/clusters/prod/refresh/")
    with monkeypatch.context() as patch:
        patch.setattr(f"sizing.services.{step}", fail)
        tasks.refresh_cluster.run(Cluster.objects.get().pk)
    failed = visitor.ok("GET", "clusters/prod/")
    assert (failed["state"], failed["error"]["code"]) == ("failing", "internal-error")
    assert (failed["taken_at"], TaskFailures.objects.get().count) == (good["taken_at"], 1)
    assert "hunter2" not in failed["error"]["message"]
    visitor.submit("/clusters/prod/refresh/")
    work_off()
    assert visitor.ok("GET", "clusters/prod/")["state"] == "ok"


def test_the_form_changes_how_a_cluster_is_read(visitor):
    visitor.submit("/clusters/prod/update/", refresh_minutes="30", namespaces="etl, ml")
    cluster = visitor.ok("GET", "clusters/prod/")
    assert (cluster["refresh_minutes"], cluster["namespaces"]) == (30, ["etl", "ml"])
    assert cluster["state"] == "refreshing"
    visitor.submit("/clusters/prod/update/", namespaces="", shown_namespaces="etl, ml")
    assert visitor.ok("GET", "clusters/prod/")["namespaces"] == []
