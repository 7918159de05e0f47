import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from sparkgauge.cli import main
from tests.formats.test_emr import DRIVER, NAMED, overrides

SCRIPT = f"{NAMED} --job-driver '{json.dumps(DRIVER)}' --configuration-overrides file://o.json\n"
OVERRIDES = json.dumps(overrides(), indent=2)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("run.sh").write_text(SCRIPT)
    Path("o.json").write_text(OVERRIDES)


def export():
    changes = "--set spark.executor.memory=6g --set executor.instances=8"
    return CliRunner().invoke(main, f"export run.sh {changes} --out run.sh")


def test_each_value_is_changed_in_the_file_that_has_it():
    assert export().exit_code == 0
    assert Path("o.json").read_text() == OVERRIDES.replace("4g", "6g")
    assert Path("run.sh").read_text() == SCRIPT.replace("instances=7", "instances=8")


def test_a_file_that_another_job_names_is_left_alone():
    Path("other.sh").write_text(SCRIPT)
    result = export()
    assert result.exit_code == 1 and "o.json" in result.output
    assert (Path("o.json").read_text(), Path("run.sh").read_text()) == (OVERRIDES, SCRIPT)
