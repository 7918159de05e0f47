"""schemathesis against the served OpenAPI schema: no 500, and no answer outside the schema."""

import os
import subprocess
import sys
from pathlib import Path

from tests.support.processes import Laptop
from tests.support.programs import ROOT

CHECKS = (
    "not_a_server_error,status_code_conformance,content_type_conformance,"
    "response_schema_conformance"
)
# The names of real rows, so that answers other than 404 are judged too.
CONFIGURATION = """
[parameters]
"path.id" = 1
"path.number" = 1
"path.run" = 1
"path.name" = "demo"
"path.namespace" = "demo-etl"
"path.format_name" = "kubeflow"
"""


def test_no_request_gets_a_500_or_an_answer_outside_the_schema(tmp_path):
    with Laptop(tmp_path) as laptop:
        http = laptop.http
        http.ok("POST", "demo/")
        http.finished(
            http.ok(
                "POST",
                "profiles/1/runs/",
                data=next((ROOT / "tests/eventlog/logs/cache-lzf").iterdir()).read_bytes(),
            )
        )
        (tmp_path / "schemathesis.toml").write_text(CONFIGURATION)
        command = [
            Path(sys.executable).with_name("schemathesis"),
            "run",
            f"{http.url}/api/v1/schema/",
        ]
        command += [
            f"--checks={CHECKS}",
            "--phases=fuzzing",
            "--exclude-method=DELETE",
            "--no-color",
        ]
        command += [
            f"--max-examples={os.environ.get('SCHEMA_EXAMPLES', 10)}",
            f"--seed={os.environ.get('SCHEMA_SEED', 1)}",
        ]
        command += ["--suppress-health-check=all", "--request-timeout=120"]
        done = subprocess.run(
            command,
            cwd=tmp_path,
            env=os.environ | {"NO_PROXY": "127.0.0.1"},
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == 0, done.stdout[-12000:] + laptop.log[-6000:]
