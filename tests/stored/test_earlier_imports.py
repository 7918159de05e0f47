"""Profiles that were imported before origins were stored get theirs from their revisions.

The first release wrote imported/0001_initial.backup: it imported FILES, then renamed the first
job's key and gave it one executor, and shifted the second by 30 minutes in a plan.
"""

import json
from pathlib import Path

from tests.support.objects import manifest
from tests.support.processes import Laptop

FILES = [
    ("file", ("pair.yaml", f"{manifest('edited')}---\n{manifest('untouched')}")),
    ("file", ("unnamed.conf", "spark.executor.memory 2g\n")),
    (
        "file",
        ("prod.json", json.dumps({"name": "etl", "conf": {"spark.kubernetes.namespace": "p"}})),
    ),
]


def test_an_import_after_the_upgrade_finds_each_profile_and_keeps_the_edit(tmp_path):
    laptop = Laptop(tmp_path)
    laptop.run("restore", Path(__file__).parent / "imported/0001_initial.backup")
    with laptop:
        results = laptop.http.ok("POST", "profiles/import/", files=FILES)["results"]
        assert {each["key"]: each["status"] for each in results} == dict.fromkeys(
            ("renamed", "analytics/untouched", "default/etl", "unnamed.conf"), "unchanged"
        )
        profiles = laptop.http.ok("GET", "profiles/")["results"]
        assert [each["key"] for each in profiles if each["origin"]["is_edited"]] == ["renamed"]
        assert laptop.http.ok("GET", "plans/1/")["items"][0]["shift_minutes"] == 30
