"""What the manual's pages show is what the commands do."""

import re
import shlex

import pytest

from tests.formats.helpers import SAMPLES
from tests.support.programs import ROOT


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text("utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


@pytest.mark.parametrize("block", blocks("memory.md", "console"))
def test_the_printed_lines_are_printed(folder, block):
    command, *shown = block.splitlines()
    assert set(shown) <= set(folder.run(*shlex.split(command)[2:]).stdout.splitlines())


@pytest.mark.parametrize("page", ["formats.md", "verdict.md"])
def test_the_commands_run(folder, page):
    folder.write("job.yaml", SAMPLES["kubeflow.yaml"])
    folder.write("cluster.json", blocks("verdict.md", "yaml")[0])
    commands = re.findall(r"(?m)^sparkgauge (.*)", "".join(blocks(page, "sh")))
    assert commands
    for command in commands:
        done = folder.run(*shlex.split(command))
        assert done.exit_code == 0 or "Only 2 of 3 executors start" in done.stdout, command
