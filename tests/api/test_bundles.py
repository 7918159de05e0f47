"""A server renders nothing, and takes what the command rendered."""

import gzip
import os
from pathlib import Path

import pytest
from click.testing import CliRunner

from sparkgauge.cli import main
from tests.checking.test_archives import tarred
from tests.support.charts import CHART, OVERLAYS, PROD_RELEASE
from tests.support.programs import program

BUDGET = """
[budgets]
max_job_cpu = 70
[[waivers]]
code = "over-budget"
path = "overlays/big"
reason = "Agreed."
"""
FILES = OVERLAYS | CHART | PROD_RELEASE
FILES["sparkgauge.toml"] += BUDGET
FILES["chart/templates/secret.yaml"] = "kind: Secret\napiVersion: v1\nstringData: {a: hunter22}"
FILES["scripts/run.sh"] = "spark-submit --master k8s://a --properties-file job.conf a.py\n"
FILES["scripts/job.conf"] = "spark.executor.instances 5\n"


@pytest.fixture(autouse=True)
def programs(monkeypatch):
    folders = {str(Path(program(name)).parent) for name in ("helm", "kubectl")}
    monkeypatch.setenv("PATH", os.pathsep.join([*folders, os.environ["PATH"]]))


def test_a_bundle_is_checked_and_imported_as_the_command_sees_it(api, tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    packed = (
        CliRunner().invoke(main, ["bundle", str(tmp_path)], catch_exceptions=False).stdout_bytes
    )
    assert b"hunter22" not in gzip.decompress(packed)
    results = api.upload("check/", {"jobs.tar.gz": packed}).json()["results"]
    assert sorted(each["executor"]["count"] for each in results) == [5, 30, 40, 100]
    over = [e for each in results for e in each["findings"] if e["code"] == "over-budget"]
    assert [(each["location"], each["waived"]) for each in over] == [
        ({"file": "overlays/big/kustomization.yaml", "line": 6}, "Agreed."),
        ({"file": "overlays/prod/size.yaml", "line": 7}, None),
    ]
    for status in ("created", "unchanged"):
        imported = api.upload("profiles/import/", {"jobs.tar.gz": packed}).json()["results"]
        assert [each["key"] for each in imported if each["status"] == status] == [
            "scripts/run.sh",
            "prod/nightly",
            "default/orders@overlays/big/kustomization.yaml",
            "default/orders@overlays/prod/kustomization.yaml",
        ]


def test_raw_charts_and_overlays_are_unread_although_the_programs_are_there(api):
    files = OVERLAYS | CHART
    packed = {"jobs.tar.gz": tarred({name: text.encode() for name, text in files.items()})}
    results = api.upload("check/", packed).json()["results"]
    assert [[e["code"] for e in each["findings"]] for each in results] == [["unread-job"]] * 3
    assert "sparkgauge bundle" in results[0]["findings"][0]["fix"]
    api.upload("profiles/import/", packed)
    assert api.ok("GET", "profiles/")["count"] == 0


def test_a_damaged_rendering_is_refused(api):
    for text in ("{", '{"name": 3}', '{"name": "a\\u0000"}'):
        assert api.upload("check/", {"a.sparkgauge.json": text}).status_code == 400
