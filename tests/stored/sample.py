"""A little of all that users store. After adding a migration: python -m tests.stored.sample"""

import tempfile
from pathlib import Path

from tests.support.objects import manifest
from tests.support.processes import Laptop
from tests.support.programs import ROOT

KEY = "analytics/awkward"
SOURCE = "\ufeff" + manifest(conf="spark.db.password: 'h\u00fcnter \U0001f511'").replace(
    "\n", "\r\n"
)


def store_sample(http):
    """Gives the id of the profile that has SOURCE and a run."""
    http.ok("POST", "demo/")
    http.ok("PATCH", "profiles/1/", json={"changes": {"executor": {"pod_memory": "8Gi"}}})
    profile = http.ok("POST", "profiles/", json={"key": KEY, "source": SOURCE})["id"]
    log = next((ROOT / "tests/eventlog/logs/cache-lzf").iterdir()).read_bytes()
    http.finished(http.ok("POST", f"profiles/{profile}/runs/", data=log))
    return profile


def newest_backup_path():
    migration = max((ROOT / "sizing/migrations").glob("0*.py"))
    return Path(__file__).with_name(f"{migration.stem}.backup")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Laptop(Path(folder), has_login=True) as laptop:
        store_sample(laptop.http)
        laptop.run("backup", newest_backup_path())
