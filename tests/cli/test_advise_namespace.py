import json

from click.testing import CliRunner

from sparkgauge.cli.advise import advise
from tests.eventlog.support import LOGS


def test_the_namespace_option_yields_to_one_in_the_jobs_conf(tmp_path):
    job = tmp_path / "job.json"
    job.write_text(json.dumps({"conf": {"spark.kubernetes.namespace": "etl"}}))
    arguments = [str(LOGS / "sort-zstd"), "--manifest", str(job), "-n", "other", "-o", "json"]
    current = json.loads(CliRunner().invoke(advise, arguments).stdout)["current"]
    assert (current["ok"], current["job"]["namespace"]) == (True, "etl")
