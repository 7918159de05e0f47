import json

import pytest
from click.testing import CliRunner

from sparkgauge.cli import main
from tests.eventlog.scripted import RUNTIME_LOGS, scripted_log
from tests.eventlog.support import LOGS


def predict(*arguments):
    return CliRunner().invoke(main, ["predict", *map(str, arguments)])


def test_time_and_cost_at_another_size(tmp_path):
    (tmp_path / "log").write_bytes(scripted_log([[900_000] * 16]))
    answer = json.loads(predict(tmp_path, "--executors=1", "--cores=2", "-o", "json").stdout)
    predicted, hours = answer["predicted"], 7210 / 3600
    assert predicted["work_seconds"]["expected"] == 7200
    assert predicted["seconds"]["expected"] == 7210
    # The driver has 1 core and the executor 2, and each pod 1408 MiB.
    cost = (3 * 0.033 + 2 * 1408 / 1024 * 0.00375) * hours
    assert predicted["cost"]["expected"] == pytest.approx(cost, rel=0.001)
    assert answer["floor"]["executors"] == 8
    times = {point["executors"]: point["seconds"]["expected"] for point in answer["curve"]}
    assert (times[1], times[4], times[8]) == (7210, 1810, 910)


def test_the_floor_is_named_and_so_is_what_cannot_be_known():
    result = predict(RUNTIME_LOGS / "straggler-3x8.gz")
    assert result.exit_code == 0
    assert "start-up and the driver's own work" in result.stdout
    assert "a larger input" in result.stdout


def test_one_long_task_is_named(tmp_path):
    (tmp_path / "log").write_bytes(scripted_log([[60_000] * 8, [60_000] * 7 + [2_460_000]]))
    assert "takes 42 min, and 41 min of that is one task of stage 1." in predict(tmp_path).stdout


def test_a_failed_run_gives_no_figure():
    result = predict(LOGS / "out-of-heap", "-o", "json")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "failed" in result.stderr


def test_a_local_run_has_cores_but_no_executors():
    assert predict(LOGS / "spark3-local-lz4", "--cores=1").stdout.startswith("The driver of 1 core")
    assert predict(LOGS / "spark3-local-lz4", "--executors=2").exit_code == 2
