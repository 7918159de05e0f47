"""What each release stored still opens. The backups here are never written again."""

import gzip
import json
from collections import Counter
from pathlib import Path

import pytest

from tests.stored.sample import KEY, SOURCE, newest_backup_path
from tests.support.processes import Laptop

BACKUPS = sorted(Path(__file__).parent.glob("*.backup"))


def rows_by_table(path):
    _, *rows = map(json.loads, gzip.decompress(path.read_bytes()).splitlines())
    return Counter(table for table, _ in rows)


def test_the_newest_schema_has_a_backup():
    assert newest_backup_path() in BACKUPS


@pytest.mark.parametrize("backup", BACKUPS, ids=lambda path: path.stem)
def test_a_backup_opens_whole(backup, tmp_path):
    laptop = Laptop(tmp_path)
    laptop.run("restore", backup)
    laptop.run("backup", "again")
    assert rows_by_table(tmp_path / "again") >= rows_by_table(backup)
    with laptop:
        http = laptop.http
        profiles = {each["key"]: each for each in http.ok("GET", "profiles/")["results"]}
        assert len(profiles) == 10
        assert all(http.get(f"/?profile={each['id']}").ok for each in profiles.values())
        edited = http.ok("GET", "profiles/1/")
        assert (edited["revision"], edited["result"]["fit"]["verdict"]) == (2, "fits")
        assert edited["result"]["executor"]["memory_mib"]["total"] == 8192
        assert http.ok("GET", "profiles/1/revisions/")["count"] == 2
        own = f"profiles/{profiles[KEY]['id']}"
        assert http.get(f"{own}/export/source/").content == SOURCE.encode()
        assert http.ok("GET", f"{own}/advice/")["observed"]["peaks_mib"]["executor"]["heap"] > 0
        assert len(http.ok("GET", "plans/1/")["result"]["items"]) == 7
