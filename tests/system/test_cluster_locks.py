"""Changes to a cluster on a real PostgreSQL, while another transaction is halfway through."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import psycopg
import pytest

from tests.support.fake_api_server import FakeApiServer, write_kubeconfig
from tests.support.objects import quota
from tests.support.postgres import Postgres
from tests.support.processes import Laptop
from tests.support.programs import wait_for

QUOTA = quota("etl", {"pods": "9"})


def upload(http, name):
    http.ok("POST", f"clusters/{name}/snapshots/", json=QUOTA)


def refresh(http, name):
    http.ok("PATCH", f"clusters/{name}/", json={"context": "live"})
    assert http.refreshed(name)["state"] == "ok"


def grant(http, name):
    http.ok("POST", "teams/default/grants/", json={"cluster": name, "namespace": "etl"})


def remove(http, name):
    http.ok("DELETE", f"clusters/{name}/")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("locks")
    with Postgres() as postgres, FakeApiServer([QUOTA]) as fake:
        write_kubeconfig(folder / "kubeconfig", live=fake.url)
        with Laptop(folder, DATABASE_URL=postgres.url) as laptop:
            yield laptop


@contextmanager
def held_up(server, change, name, *statements):
    """Runs `change` until it waits for the transaction of `statements`, which then commits."""
    server.http.ok("POST", "clusters/", json={"name": name})
    server.http.ok("POST", "profiles/", json={"key": name, "cluster": name})
    waits = "SELECT 1 FROM pg_locks WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid))"
    with ThreadPoolExecutor() as pool, psycopg.connect(server.environment["DATABASE_URL"]) as other:
        for statement in statements:
            other.execute(statement, [name])
        changed = pool.submit(change, server.http, name)
        wait_for(lambda: other.execute(waits).fetchone() or changed.done(), "the change to wait")
        assert not changed.done(), changed.exception()
        yield other
        other.commit()
        changed.result()


@pytest.mark.parametrize("change", [upload, refresh, grant, remove])
def test_a_save_commits_while_the_change_waits_for_its_profile(server, change):
    # A row that is written twice has its foreign keys checked, at the commit.
    save = "UPDATE sizing_profile SET revision = revision WHERE key = %s"
    with held_up(server, change, f"save-{change.__name__}", save, save) as other:
        other.execute("SELECT 1 FROM sizing_team, sizing_cluster FOR KEY SHARE NOWAIT")


@pytest.mark.parametrize("change", [upload, refresh, grant, remove])
def test_no_profile_is_locked_before_its_cluster(server, change):
    name = f"aim-{change.__name__}"
    lock = "SELECT 1 FROM sizing_cluster WHERE name = %s FOR NO KEY UPDATE"
    with held_up(server, change, name, lock) as other:
        other.execute("SELECT 1 FROM sizing_profile WHERE key = %s FOR UPDATE NOWAIT", [name])
