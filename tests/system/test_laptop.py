"""`sparkgauge serve`, with Celery inside it."""

import threading

import pytest

from tests.support.fake_api_server import FakeApiServer, write_kubeconfig
from tests.support.objects import namespace, quota
from tests.support.processes import Laptop, Processes, kill, login_settings
from tests.support.programs import wait_for

OBJECTS = [namespace("etl"), quota("etl", {"pods": "9"})]


def test_one_slow_cluster_holds_up_no_other_and_is_read_again_after_a_restart(tmp_path):
    release, settings = (
        threading.Event(),
        {"SPARKGAUGE_SWEEP_SECONDS": 0.5, "SPARKGAUGE_LEASE_SECONDS": 3},
    )
    with (
        FakeApiServer(OBJECTS) as slow,
        FakeApiServer(OBJECTS) as quick,
        Laptop(tmp_path, **settings) as laptop,
    ):
        write_kubeconfig(tmp_path / "kubeconfig", slow=slow.url, quick=quick.url)
        slow.interfere = lambda resource, query: release.wait() and None
        for name in ("slow", "quick"):
            laptop.http.ok("POST", "clusters/", json={"name": name, "context": name})
        assert laptop.http.refreshed("quick")["state"] == "ok"
        wait_for(lambda: slow.requests, "the slow cluster's first request")
        assert laptop.http.ok("GET", "clusters/slow/")["taken_at"] is None
        kill(laptop.process)
        release.set()
        laptop.serve()
        assert laptop.http.refreshed("slow")["state"] == "ok"
    assert {each.name for each in tmp_path.iterdir()} <= {"data", "kubeconfig", "log"}


@pytest.mark.parametrize(
    ("arguments", "settings", "named"),
    [
        (["serve", "--host", "0.0.0.0"], {}, "SPARKGAUGE_LOGIN=true"),
        (["web", "--host", "0.0.0.0"], {}, "SPARKGAUGE_LOGIN=true"),
        (["serve"], {"SPARKGAUGE_LOGIN": "true"}, "SPARKGAUGE_SECRET_KEY"),
        (["worker"], {}, "REDIS_URL"),
    ],
)
def test_start_up_stops_with_the_settings_name(tmp_path, arguments, settings, named):
    done = Processes(tmp_path, **settings).run(*arguments, check=False)
    assert done.returncode != 0
    assert named in done.stderr
    assert "Traceback" not in done.stderr


def test_djangos_deployment_check_is_clean(tmp_path):
    settings = login_settings(0) | {"SPARKGAUGE_URL": "https://sparkgauge.example"}
    assert (
        "no issues"
        in Processes(tmp_path, **settings)
        .run("manage", "check", "--deploy", "--fail-level=WARNING")
        .stdout
    )
