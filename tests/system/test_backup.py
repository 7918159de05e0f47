import gzip
import json

import pytest

from tests.stored.sample import SOURCE, store_sample
from tests.support.postgres import Postgres
from tests.support.processes import Laptop, Processes


def rows_in(path):
    return [json.loads(line) for line in gzip.decompress(path.read_bytes()).splitlines()]


@pytest.fixture(scope="module")
def laptop(tmp_path_factory):
    with Laptop(tmp_path_factory.mktemp("laptop"), has_login=True, DATABASE_URL="") as started:
        started.profile = store_sample(started.http)
        started.run("backup", "backup.gz")
        yield started


def test_a_laptops_sqlite_data_moves_into_postgresql_whole(laptop, tmp_path):
    with Postgres() as postgres:
        empty = Processes(tmp_path, DATABASE_URL=postgres.url)
        empty.run("restore", laptop.folder / "backup.gz")
        empty.run("backup", "again.gz")
        assert rows_in(tmp_path / "again.gz") == rows_in(laptop.folder / "backup.gz")
        with Laptop(tmp_path, DATABASE_URL=postgres.url) as moved:
            for path in (
                "profiles/",
                "plans/1/",
                "clusters/demo/namespaces/demo-etl/",
                f"profiles/{laptop.profile}/advice/",
            ):
                assert moved.http.ok("GET", path) == laptop.http.ok("GET", path), path
            assert (
                moved.http.get(f"profiles/{laptop.profile}/export/source/").content
                == SOURCE.encode()
            )
            assert moved.http.ok("POST", "profiles/", json={"key": "new"})["id"] > laptop.profile


def test_a_backup_is_for_its_owners_eyes_only(laptop):
    assert (laptop.folder / "backup.gz").stat().st_mode & 0o077 == 0


def test_a_restore_never_overwrites(laptop):
    assert "not empty" in laptop.run("restore", "backup.gz", check=False).stderr


def test_a_backup_that_was_cut_short_restores_nothing(laptop, tmp_path):
    (tmp_path / "cut.gz").write_bytes((laptop.folder / "backup.gz").read_bytes()[:-100])
    empty = Processes(tmp_path)
    assert "not a whole" in empty.run("restore", "cut.gz", check=False).stderr
    assert "Restored" in empty.run("restore", laptop.folder / "backup.gz").stdout
