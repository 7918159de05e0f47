"""Other writers go on while a large import is being stored."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.objects import manifest, quota
from tests.support.postgres import Postgres
from tests.support.processes import Laptop
from tests.support.programs import wait_for


def jobs(count, memory="4g"):
    """In the reverse of the order that they were first stored in, if the memory is changed."""
    numbers = range(count) if memory == "4g" else reversed(range(count))
    return "---\n".join(manifest(f"job-{number}", memory) for number in numbers)


def test_on_sqlite_a_save_gets_in_before_the_import_has_ended(tmp_path):
    with Laptop(tmp_path, DATABASE_URL="") as laptop, ThreadPoolExecutor(1) as pool:
        http = laptop.http
        importing = pool.submit(http.ok, "POST", "profiles/import/", data=jobs(600))
        wait_for(lambda: http.ok("GET", "audit/", params={"page_size": 1})["count"], "a first job")
        saved = http.ok("POST", "profiles/", json={"key": "meanwhile"})
        assert saved["id"] < max(each["id"] for each in importing.result()["results"])


@pytest.fixture(scope="module")
def on_postgres(tmp_path_factory):
    folder = tmp_path_factory.mktemp("locks")
    with Postgres() as postgres, Laptop(folder, DATABASE_URL=postgres.url) as laptop:
        for name in ("prod", "spare"):
            laptop.http.ok("POST", "clusters/", json={"name": name})
        laptop.http.ok("POST", "profiles/import/?cluster=prod", data=jobs(100))
        yield laptop.http


@pytest.mark.parametrize(
    ("memory", "path", "body"),
    [
        ("5g", "clusters/prod/snapshots/", quota("analytics", {"pods": "9"})),
        ("6g", "profiles/aim/", {"cluster": "spare"}),
    ],
)
def test_on_postgresql_an_import_deadlocks_with_nothing(on_postgres, memory, path, body):
    with ThreadPoolExecutor(1) as pool:
        importing = pool.submit(
            on_postgres.post, "profiles/import/?cluster=prod", data=jobs(100, memory)
        )
        statuses = set()
        while not importing.done():
            statuses.add(on_postgres.post(path, data=json.dumps(body)).ok)
    assert (importing.result().status_code, statuses) == (200, {True})
