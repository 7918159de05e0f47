import json
import logging
import re
from xml.etree import ElementTree

import pytest

from sparkgauge.logs import Formatter
from tests.formats.helpers import kubeflow

# What GitHub, Azure Pipelines, TeamCity or a terminal would act on.
OBEYED = re.compile(r"(?m)^\s*::forged|##\w*\[|[\x1b\x07\x9b\u202e]|\r(?!\n)")
NAMES = [
    "::forged::x",
    "  ::forged::x",
    "a\n::forged::x",
    "a\r::forged::x",
    "a ##[forged]x",
    "##vso[task.complete]x",
    "\x1b]0;x\x07\x9b2J\u202e",
]
COMMANDS = [
    *(f"check new -v -o {name}" for name in ("table", "json", "github", "junit", "markdown")),
    *(f"diff old new -o {name}" for name in ("markdown", "json", "github")),
    *(f"propose FILE --cpu 2 -o {name}" for name in ("table", "json", "quota")),
    *(f"size --name NAME -o {name}" for name in ("table", "json")),
    *(f"export FILE -t {name} --out out" for name in ("spark-submit", "properties")),
    "fix new",
    "fix new --diff",
    "check NAME",
    "check new NAME.yaml",
    "export FILE NAME",
    "export FILE --job NAME2",
    "diff NAME new",
]


def job_named(name):
    conf = json.dumps({"spark.executor.memroy": "1g", f"spark.executor.memory{name}": name})
    return kubeflow(f"sparkConf: {conf}", "executor: {memory: 4Gi}", name=json.dumps(name))


@pytest.mark.parametrize("command", COMMANDS)
def test_no_name_gives_a_command(folder, command):
    folder.write("old/a.yaml", kubeflow())
    for name in NAMES:
        for path in (f"new/{name}.yaml", f"{name}.yaml"):
            folder.write(path, job_named(name))
        folder.write(f"new/{name}-sound.yaml", kubeflow(name=json.dumps(name)))
        folder.write(f"{name}-sound.yaml", kubeflow(name=json.dumps(name)))
        words = [
            w.replace("NAME", name).replace("FILE", f"{name}-sound.yaml") for w in command.split()
        ]
        output = folder.run(*words).output
        assert output
        assert not OBEYED.search(output), (name, output)


def test_json_and_junit_still_name_the_job(folder):
    folder.write("a.yaml", kubeflow(name="'a ##[error]'"))
    report = json.loads(folder.run("check", "a.yaml", "-o", "json").stdout)
    assert report["results"][0]["name"] == "a ##[error]"
    suites = ElementTree.fromstring(folder.run("check", "a.yaml", "-o", "junit").stdout)
    assert suites.find("*/testcase").get("name") == r"a #\x23[error]"


def test_an_export_is_a_file_and_is_piped_as_it_is(folder):
    text = kubeflow("arguments: ['##[error]x']")
    folder.write("a.yaml", text)
    assert folder.run("export", "a.yaml").stdout == text


@pytest.mark.parametrize(
    "arguments",
    [
        ("size", "-c", "spark.executor.memory=4g --conf spark.db.pwd=hunter2"),
        ("size", "-c", "spark.executor.memory=4g --conf spark.db.pwd=hunter2", "-o", "json"),
        ("size", "-c", "spark.kubernetes.driver.label.db_pass=not a label hunter2"),
        ("size", "--name", "https://bob:hunter2@repo.example", "-o", "json"),
        ("check", "https://bob:hunter2@repo.example/job.yaml"),
    ],
)
def test_no_message_quotes_a_secret(folder, arguments):
    output = folder.run(*arguments).output
    assert "redacted" in output
    assert "hunter2" not in output


@pytest.mark.parametrize("as_json", [False, True])
def test_a_log_line_is_one_line_with_no_secret(as_json):
    message = "GET /a\n::forged::x ##[x] \x1b jdbc:a;pwd=hunter2 Bearer hunter2"
    fields = {"path": "/a?sig=hunter2"}
    line = Formatter(as_json).format(logging.makeLogRecord({"msg": message, "fields": fields}))
    assert "GET /a" in line
    assert not re.search("hunter2|\n", line)
    assert not OBEYED.search(line)
