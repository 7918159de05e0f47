"""The stored figures are those of `rightsize`, and stay true."""

import importlib
import json
from datetime import timedelta

import pytest
from click.testing import CliRunner
from django.apps import apps
from django.utils import timezone

from sizing.models import Estimate, Profile
from sizing.services.profiles import list_columns
from sizing.services.savings import estimating
from sparkgauge.cli import main
from tests.fleet.runs import log_of, manifest
from tests.services.savings.fleet import add_runs, imported, rows, with_runs
from tests.support.client import work_off
from tests.support.objects import quota

ORDERS = {"jobs/orders.yaml": manifest("orders")}


def month_of(api):
    return rows(api)["orders"]["rightsizing"]["monthly"]


def test_the_figures_and_the_advice_are_those_of_the_command(api, tmp_path):
    logs = {f"run-{each}": log_of("orders", days_ago=each) for each in (9, 5, 2, 1)}
    for folder, files in (("jobs", {"orders.yaml": manifest("orders").encode()}), ("logs", logs)):
        (tmp_path / folder).mkdir()
        for name, content in files.items():
            (tmp_path / folder / name).write_bytes(content)
    arguments = [tmp_path / "jobs", "--logs", tmp_path / "logs", "--no-cache", "--workers", 1]
    answer = CliRunner().invoke(main, ["rightsize", *map(str, arguments), "--output", "json"])
    [job] = json.loads(answer.stdout)["jobs"]
    imported(api, ORDERS)
    api.upload("runs/import/", logs)
    stored = rows(api)["orders"]["rightsizing"]
    assert job["monthly"]["saving"] > 0
    assert stored == {name: job[name] for name in stored}


def test_jobs_are_ranked_by_money_a_month_and_set_apart(api):
    names = ("rare", "often", "new", "failing", "idle", "unseen")
    ids = imported(api, {f"{each}.yaml": manifest(each, each[0]) for each in names})
    add_runs(api, ids["rare"], (21, 14, 7, 1), minutes=90)
    add_runs(api, ids["often"], (4, 3, 2, 1))
    add_runs(api, ids["new"], (1,))
    add_runs(api, ids["failing"], (1,), dies=True)
    add_runs(api, ids["idle"], (42, 41, 40))
    assert list(rows(api, "?standing=ready")) == ["often", "rare"]
    ranked, fleet = rows(api), api.ok("GET", "savings/")
    assert fleet["standings"] == {"ready": 2, "thin": 2, "failing": 1}
    assert (fleet["without_runs"], fleet["waiting"], fleet["prices"]) == (1, 0, ["list prices"])
    months = {name: each["rightsizing"]["monthly"] for name, each in ranked.items()}
    assert months["idle"]["cost"] == 0
    assert fleet["total"]["cost"] == pytest.approx(sum(e["cost"] for e in months.values()))
    assert fleet["total"]["saving"] == pytest.approx(
        months["often"]["saving"] + months["rare"]["saving"]
    )
    assert fleet["owners"][0]["name"] == "o"
    (team,) = api.ok("GET", "savings/?by=team")["owners"]
    # Each owner's sums are rounded before they are added up.
    assert team == pytest.approx(fleet["total"] | {"name": "default"}, abs=0.001)
    assert list(rows(api, "?namespace=r")) == ["rare"]


def test_they_follow_revisions_deadlines_prices_and_runs(api):
    api.add_cluster("eu", quota("prod", {"pods": "20"}))
    [profile] = with_runs(api, ORDERS, "?cluster=eu").values()
    first = month_of(api)
    api.ok("PATCH", f"profiles/{profile}/", {"changes": {"conf": {"spark.driver.cores": "4"}}})
    assert api.ok("GET", "savings/")["waiting"] == 1
    assert month_of(api)["cost"] > first["cost"]
    api.ok("PATCH", f"profiles/{profile}/", {"deadline_minutes": 10})
    assert rows(api)["orders"]["rightsizing"]["run_time"]["goal"]["deadline_seconds"] == 600
    api.ok("PATCH", "clusters/eu/", {"prices": {"cpu_hour": 1, "currency": "EUR"}})
    row = rows(api)["orders"]
    assert (row["currency"], row["prices"]) == ("EUR", "eu's prices")
    month = row["rightsizing"]["monthly"]
    assert month["cost"] == pytest.approx(month["runs"] * 12, rel=0.01)  # 12 cores for an hour
    api.ok("DELETE", "clusters/eu/")
    assert rows(api)["orders"]["prices"] == "list prices"
    for run in api.ok("GET", f"profiles/{profile}/runs/")["results"]:
        api.ok("DELETE", f"profiles/{profile}/runs/{run['id']}/")
    assert (rows(api), api.ok("GET", "savings/")["without_runs"]) == ({}, 1)


def test_currencies_are_not_added_up(api):
    api.add_cluster("eu", prices={"cpu_hour": 1, "currency": "EUR"})
    with_runs(api, ORDERS, "?cluster=eu")
    with_runs(api, {"a.yaml": manifest("a"), "b.yaml": manifest("b")})
    fleet = api.ok("GET", "savings/")
    assert (fleet["currencies"], fleet["total"]["jobs"]) == ({"$": 2, "EUR": 1}, 2)
    assert list(rows(api, "?currency=EUR")) == ["orders"]


def test_only_a_snapshot_that_changes_a_verdict_costs_new_advice(api):
    def snapshot(*objects):
        api.ok("POST", "clusters/eu/snapshots/", {"kind": "List", "items": objects})
        list_columns.judge_waiting()
        return api.ok("GET", "savings/")["waiting"]

    api.add_cluster("eu", quota("prod", {"pods": "20"}))
    big_driver = manifest("orders").replace("{cores: 1}", "{cores: 1, memory: 20g}")
    with_runs(api, {"orders.yaml": big_driver}, "?cluster=eu")
    assert snapshot(quota("prod", {"pods": "30"})) == 0
    # The job as it is passes this, and no cut of its executors would.
    limits = [{"type": "Container", "min": {"memory": "20Gi"}}]
    floor = {"kind": "LimitRange", "metadata": {"name": "least", "namespace": "prod"}}
    assert snapshot(floor | {"spec": {"limits": limits}}) == 1
    found = rows(api)["orders"]["rightsizing"]
    assert (found["changes"], found["monthly"]["saving"]) == ({}, 0)
    assert "Lower the executor's heap" in found["held"][0]["title"]


def test_the_month_moves_on(api, monkeypatch):
    with_runs(api, ORDERS)
    assert month_of(api)["runs"] > 0
    later = timezone.now() + timedelta(days=31)
    monkeypatch.setattr(timezone, "now", lambda: later)
    assert month_of(api)["runs"] == 0


def test_a_save_during_the_work_is_not_overwritten(api, monkeypatch):
    [profile] = with_runs(api, ORDERS).values()
    cost, real = month_of(api)["cost"], estimating.rightsize

    def interrupted(*arguments, **named):
        monkeypatch.setattr(estimating, "rightsize", real)
        api.ok("PATCH", f"profiles/{profile}/", {"changes": {"conf": {"spark.driver.cores": "4"}}})
        return real(*arguments, **named)

    monkeypatch.setattr(estimating, "rightsize", interrupted)
    Estimate.objects.update(due_at=timezone.now())
    assert month_of(api)["cost"] > cost


def test_a_job_that_cannot_be_worked_out_says_so_and_stops_no_other(api, monkeypatch):
    with_runs(api, ORDERS)
    Estimate.objects.update(due_at=timezone.now(), is_stale=True)
    monkeypatch.setattr(estimating, "rightsize", lambda *_, **__: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        work_off()
    assert "its log says where" in rows(api)["orders"]["rightsizing"]["notes"][0]
    assert api.ok("GET", "savings/")["waiting"] == 0


def test_an_upgrade_fills_them_in(api):
    with_runs(api, ORDERS)
    imported(api, {"idle.yaml": manifest("idle")})
    before = rows(api)
    Estimate.objects.all().delete()
    importlib.import_module("sizing.migrations.0011_fill_in_estimates").add_estimates(apps, None)
    assert rows(api) == before


def test_the_demo_shows_every_case_and_does_not_age(api, monkeypatch):
    api.ok("POST", "demo/")
    later = timezone.now() + timedelta(days=90)
    monkeypatch.setattr(timezone, "now", lambda: later)
    work_off()
    fleet = api.ok("GET", "savings/")
    assert {"ready", "thin", "failing"} <= set(fleet["standings"])
    assert min(fleet["total"][each] for each in ("cost", "unused", "saving", "saved")) > 1
    assert list(rows(api, "?harmed=true")) == ["fraud-features"]
    orders = Profile.objects.get(key="demo-etl/orders-rollup")
    assert len(api.ok("GET", f"profiles/{orders.pk}/prediction/")["curve"]) > 3
    api.ok("DELETE", "demo/")
    assert not Estimate.objects.exists()
