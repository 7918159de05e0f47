"""The manual's commands, run as they stand."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

from tests.support.objects import manifest, quota
from tests.support.processes import SPARKGAUGE, Laptop
from tests.support.programs import ROOT, program

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def commands_in(page, word):
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    return [block for block in blocks if re.search(rf"(?m)(^|\| ){word}", block)]


def run(command, folder, **variables):
    path = f"{Path(SPARKGAUGE).parent}{os.pathsep}{os.environ['PATH']}"
    environment = (
        os.environ | variables | {"PATH": path, "NO_PROXY": "127.0.0.1", "no_proxy": "127.0.0.1"}
    )
    return subprocess.run(
        ["sh", "-ec", command],
        cwd=folder,
        env=environment,
        capture_output=True,
        text=True,
        check=False,
    )


@pytest.fixture
def repository(tmp_path):
    (tmp_path / "jobs").mkdir()
    (tmp_path / "jobs/etl.yaml").write_text(manifest())
    return tmp_path


def test_the_first_commands_work(repository):
    commands = commands_in("docs/getting-started.md", "sparkgauge (size|check|export)")
    done = [run(command, repository) for command in commands]
    assert [each.returncode for each in done] == [0, 0, 0]
    assert ("5852m" in done[0].stdout, "5734Mi" in done[1].stdout, "5852m" in done[2].stdout) == (
        True,
    ) * 3


def test_the_readme_shows_what_its_command_prints(repository):
    [(command, output)] = re.findall(
        r"```console\n\$ (.*?)\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL
    )
    assert run(command, repository).stdout.startswith(output)


def test_the_curl_recipes_pass_a_sound_repository_and_fail_a_broken_one(repository):
    program("curl")
    size, check, store = commands_in("docs/api.md", "curl")
    with Laptop(repository / "server", has_login=True) as laptop:
        laptop.http.ok("POST", "clusters/", json={"name": "prod"})
        laptop.http.ok(
            "POST",
            "clusters/prod/snapshots/",
            json=quota("analytics", {"pods": "3"}, used={"pods": "3"}),
        )

        def curl(command):
            return run(command, repository, SPARKGAUGE=laptop.http.url, TOKEN=laptop.token)

        assert json.loads(curl(size).stdout)["conf"]["spark.executor.memory"] == "5852m"
        assert (curl(check).returncode, curl(store).returncode) == (0, 0)
        assert laptop.http.ok("GET", "profiles/")["results"][0]["cluster"] == "prod"
        (repository / "jobs/etl.yaml").write_text(manifest(instances=3))
        failed = curl(check)
        assert (failed.returncode, "quota-exceeded" in failed.stdout) == (22, True)


def test_every_link_leads_to_a_file():
    links = [
        (page, target)
        for page in PAGES
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    ]
    assert len(links) > 50
    assert [
        (page.name, target) for page, target in links if not (page.parent / target).exists()
    ] == []
