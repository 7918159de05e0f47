import json
import os
import subprocess
import sys

import pytest
import yaml

from sizing.fleet import rendering
from sizing.logstores import assessing, pulling
from tests.cli.test_manual import blocks
from tests.fleet.runs import log_of, manifest
from tests.support.programs import ROOT

COMMAND = ("rightsize", "jobs", "--logs", "logs", "--cache", ".cache")


@pytest.fixture
def fleet(folder):
    for namespace, name, count in [("prod", "busy", 9), ("prod", "rare", 1), ("dev", "busy", 0)]:
        folder.write(f"jobs/{namespace}/{name}.yaml", manifest(name, namespace))
        for day in range(1, count + 1):
            folder.write(f"logs/{name}-{day}", log_of(name, namespace, day))
    folder.write("logs/stranger", log_of("busy-backfill"))
    return folder


def report(folder, *more):
    done = folder.run(*COMMAND, "--output", "json", *more)
    assert done.exit_code == 0, done.output
    return json.loads(done.stdout)


def test_jobs_are_ranked_by_their_saving_and_strangers_are_kept(fleet):
    answer = report(fleet)
    ranked = [(job["key"], len(job["runs"]), job["is_thin"]) for job in answer["jobs"]]
    assert ranked == [("prod/busy", 9, False), ("prod/rare", 1, True), ("dev/busy", 0, True)]
    busy, rare, never = (job["monthly"] for job in answer["jobs"])
    assert busy["cost"] == pytest.approx(9 * rare["cost"], rel=0.001)
    assert busy["saving"] > 9 * rare["saving"] > never["saving"] == 0
    assert [(run["namespace"], run["name"]) for run in answer["unmatched"]] == [
        ("prod", "busy-backfill")
    ]
    assert fleet.read("jobs/prod/busy.yaml") == manifest("busy")


def test_writing_changes_the_advised_lines_once_and_passes_the_gate(fleet):
    assert report(fleet, "--write")["written"] == ["jobs/prod/busy.yaml", "jobs/prod/rare.yaml"]
    smaller = manifest("rare").replace("16g", "12g").replace(" 4g", " 3g")
    assert fleet.read("jobs/prod/rare.yaml") == smaller
    assert fleet.run("check", "jobs", "--fail-on", "warning").exit_code == 0
    again = report(fleet, "--write")
    assert (again["written"], [job["advice"] for job in again["jobs"]]) == ([], [[], [], []])


def test_several_jobs_of_one_file_are_all_changed(folder):
    folder.write("jobs/all.yaml", f"{manifest('a')}---\n{manifest('b')}".replace("\n", "\r\n"))
    for name in "ab":
        folder.write(f"logs/{name}", log_of(name))
    report(folder, "--write")
    assert folder.read("jobs/all.yaml").count("    memory: 12g\r\n") == 2


def test_advice_that_its_file_cannot_take_is_held_back_and_saves_nothing(folder):
    folder.write("jobs/all.yaml", text := manifest("a").replace("16g", '"{{ gigs }}000m"'))
    folder.write("logs/a", log_of("a"))
    job = report(folder, "--write", "--var", "gigs=16")["jobs"][0]
    assert (job["advice"], job["monthly"]["saving"], len(job["held"])) == ([], 0, 2)
    assert folder.read("jobs/all.yaml") == text


def test_a_second_run_reads_only_what_is_new(fleet):
    first = report(fleet)
    assert report(fleet)["jobs"] == first["jobs"]
    fleet.write("logs/new", log_of("rare", days_ago=2))
    answer = report(fleet)
    assert (answer["logs"]["read"], answer["logs"]["cached"]) == (1, 11)
    assert answer["jobs"][1]["changes"] != first["jobs"][1]["changes"]
    assert report(fleet, "--no-cache")["logs"]["read"] == 12


def test_two_processes_give_what_one_does(fleet, monkeypatch):
    alone = report(fleet, "--no-cache", "--workers", "1")
    monkeypatch.setattr(pulling, "_BATCH_ENTRIES", 3)
    monkeypatch.setattr(assessing, "_BATCH_RUNS", 1)
    assert report(fleet, "--no-cache", "--workers", "2") == alone


def test_nothing_stops_the_rest_and_all_is_reported(fleet):
    fleet.write("logs/junk", b"not a log\n")
    fleet.write("logs/broken.zip", b"PK\x03\x04 cut short")
    fleet.write("logs/now.inprogress", log_of("rare", days_ago=3))
    fleet.write("logs/copy", log_of("rare"))
    fleet.write("logs/old", log_of("rare", days_ago=40))
    fleet.write("jobs/bad.yaml", manifest("bad").replace("spec:", "spec: ["))
    for _ in range(2):
        answer = report(fleet)
        logs = answer["logs"]
        assert [each["name"] for each in logs["unread"]] == ["broken.zip", "junk"]
        assert (logs["in_progress"], logs["older"]) == (["now.inprogress"], 1)
        assert [each["name"] for each in answer["unread_files"]] == ["jobs/bad.yaml"]
        assert answer["jobs"][1]["runs"] == ["spark-prod-rare-1"]
    assert len(report(fleet, "--since", "8w")["jobs"][1]["runs"]) == 2
    text = fleet.run(*COMMAND).stdout
    assert all(word in text for word in ("junk", "now.inprogress", "bad.yaml", "busy-backfill"))


def test_a_damaged_cache_is_done_without(fleet):
    first = report(fleet)
    for path in (fleet.path / ".cache").iterdir():
        path.write_bytes(b"junk" * 1000)
    assert report(fleet) == first


def test_a_budget_holds_back_a_raise(folder):
    folder.write("jobs/a.yaml", manifest("a").replace("16g", "1g"))
    folder.write("logs/a", log_of("a"))
    folder.write("sparkgauge.toml", '[budgets]\nmax_pod_memory = "5Gi"\n')
    assert report(folder)["jobs"][0]["held"][0]["reason"].startswith("over-budget")


def test_markdown_is_a_description_that_fits_and_keeps_names_as_text(fleet, monkeypatch):
    fleet.write("logs/odd", log_of("@team|<b>"))
    text = fleet.run(*COMMAND, "--output", "markdown").stdout
    assert text.startswith("**Changing 2 jobs saves \\$")
    assert "Lower the executor's heap from 16.0 GiB to 12.0 GiB." in text.partition("#### Thin")[2]
    assert "@team" not in text
    assert "<b>" not in text
    monkeypatch.setattr(rendering, "MAX_MARKDOWN_CHARS", 1)
    assert "no room here for 2 more jobs" in fleet.run(*COMMAND, "--output", "markdown").stdout


@pytest.mark.parametrize(
    ("more", "code", "words"),
    [
        (("--since", "soon"), 2, "such as 30d"),
        (("--since", "2999-01-01"), 2, "not in the past"),
        (("--logs", "missing"), 2, "no folder missing"),
        (("--logs", "hdfs://nn/logs"), 2, "s3://"),
        (("--pattern", "etl*"), 2, "{name}"),
        (("--logs", "jobs"), 1, "not a Spark event log"),
    ],
)
def test_what_cannot_be_done_says_why(fleet, more, code, words):
    done = fleet.run(*COMMAND, *more)
    assert (done.exit_code, words in done.output) == (code, True)


def test_advise_takes_one_jobs_runs_from_a_store(fleet, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(fleet.path / ".cache"))
    command = ("advise", (fleet.path / "logs").as_uri(), "--output", "json")
    refused = fleet.run(*command)
    assert (refused.exit_code, "prod/busy, " in refused.output) == (2, True)
    for more, count in [(("--manifest", "jobs/prod/busy.yaml"), 9), (("--job", "rare"), 1)]:
        assert len(json.loads(fleet.run(*command, *more).stdout)["trend"]) == count
    assert fleet.run(*command, "--manifest", "jobs/dev/busy.yaml").exit_code == 1


def test_the_weekly_recipe_pushes_a_branch_and_opens_a_pull_request(fleet, git, tmp_path_factory):
    [recipe] = blocks("rightsizing.md", "yaml")
    script = yaml.safe_load(recipe)["jobs"]["rightsize"]["steps"][-1]["run"]
    runner = tmp_path_factory.mktemp("runner")
    git("init", "--bare", str(runner / "origin"))
    git("remote", "add", "origin", str(runner / "origin"))
    git("add", "jobs")
    git("commit", "-m", "Add jobs")
    launcher = f"#!{sys.executable}\nfrom sparkgauge.cli import main\nmain()\n"
    for name, text in {"sparkgauge": launcher, "gh": '#!/bin/sh\necho "$2" >> asked\n'}.items():
        (runner / name).write_text(text)
        (runner / name).chmod(0o755)
    variables = dict.fromkeys(("RUNNER_TEMP", "XDG_CACHE_HOME"), str(runner))
    variables |= {"PATH": f"{runner}:{os.environ['PATH']}", "PYTHONPATH": str(ROOT), "LOGS": "logs"}
    subprocess.run(["sh", "-ec", script], env=os.environ | variables, check=True)
    assert fleet.read("asked").split() == ["list", "create"]
    assert "Wrote 2 files" in (runner / "body.md").read_text()
    pushed = ["git", "-C", runner / "origin", "show", "rightsize:jobs/prod/rare.yaml"]
    assert b"memory: 12g" in subprocess.check_output(pushed)
