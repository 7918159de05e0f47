import errno
import os

import pytest

from tests.core.helpers import cases
from tests.formats.helpers import SAMPLES, changed_lines, kubeflow, script

WRONG = kubeflow("driver: {memory: 2Gi} # small", "executor: {memory: 1.5g}")
RIGHT = kubeflow("driver: {memory: 2g} # small", "executor: {memory: 1536m}")


@pytest.mark.parametrize(
    ("before", "after"),
    **cases(
        units=(WRONG, RIGHT),
        two_jobs=(f"{WRONG}---\n{WRONG}", f"{RIGHT}---\n{RIGHT}"),
        overridden=(
            kubeflow("sparkConf: {spark.driver.memory: 8g, a: b}", "driver: {memory: 2g}"),
            kubeflow("sparkConf: {a: b}", "driver: {memory: 2g}"),
        ),
        misspelt=("spark.a b\nspark.executor.memroy 2g\n", "spark.a b\nspark.executor.memory 2g\n"),
        only_line=("spark.executor.memroy=2g", "spark.executor.memory=2g\n"),
        repeated=("spark.driver.cores 1\nspark.driver.cores 2\n", "spark.driver.cores 2\n"),
        share_as_a_size=(
            script("-c spark.executor.memoryOverhead=0.5 -v"),
            script("-v --conf spark.executor.memoryOverheadFactor=0.5"),
        ),
        wish=(SAMPLES["wish.yaml"].replace("12Gi", "12g"), SAMPLES["wish.yaml"]),
        own_job=(SAMPLES["job.json"].replace("12Gi", "12288m"), SAMPLES["job.json"]),
    ),
)
def test_mechanical_faults_are_mended_and_a_second_run_changes_nothing(folder, before, after):
    file = folder.write("job", before)
    assert folder.run("fix", "job").exit_code == 0
    assert folder.read("job") == after
    inode = file.stat().st_ino
    assert "Fixed 0 findings" in folder.run("fix", "job").stdout
    assert file.stat().st_ino == inode


def test_each_fix_is_reported_on_its_line_of_the_whole_file(folder):
    def three(text):
        return "\ufeff" + f"{text}---\n{RIGHT}---\n{text}".replace("\n", "\r\n")

    folder.write("job", three(WRONG))
    places = [line.split(": ")[0] for line in folder.run("fix", "job").stdout.splitlines()[:-1]]
    assert places == ["job:8", "job:9", "job:28", "job:29"]
    assert folder.read("job") == three(RIGHT)


def test_stackables_pod_is_brought_up_to_its_declared_size(folder):
    text = SAMPLES["stackable.yaml"]
    folder.write("job.yaml", text)
    assert folder.run("fix", ".", "--fail-on", "warning").exit_code == 0
    added = ["+  sparkConf:", f"+    spark.executor.memoryOverhead: {4096 - 2925}m"]
    assert changed_lines(text, folder.read("job.yaml")) == added


def test_a_snapshot_adds_the_limits_that_its_quota_demands(folder):
    folder.write("job.yaml", kubeflow())
    folder.write("quota.yaml", "kind: ResourceQuota\nspec: {hard: {limits.cpu: 9}}")
    assert folder.run("fix", "job.yaml", "--snapshot", "quota.yaml").exit_code == 0
    limited = kubeflow('driver: {coreLimit: "1"}', 'executor: {coreLimit: "1"}')
    assert folder.read("job.yaml") == limited


def test_a_preview_writes_nothing(folder):
    folder.write("job.yaml", WRONG)
    done = folder.run("fix", ".", "--diff")
    assert (done.exit_code, folder.read("job.yaml")) == (1, WRONG)
    assert "+  executor: {memory: 1536m}\n" in done.stdout


@pytest.mark.parametrize(
    "text",
    **cases(
        needs_a_decision=kubeflow("executor: {cores: 0.5}"),
        held_by_a_shared_variable=script("--executor-memory $S", before="S=1.5g; echo $S"),
    ),
)
def test_what_is_not_mechanical_stays_and_still_fails(folder, text):
    folder.write("job", text)
    assert (folder.run("fix", "job").exit_code, folder.read("job")) == (1, text)


def test_a_link_and_a_files_mode_survive(folder):
    target = folder.write("real/job.yaml", WRONG)
    target.chmod(0o750)
    (folder.path / "link.yaml").symlink_to(target)
    folder.run("fix", "link.yaml")
    assert (folder.path / "link.yaml").is_symlink()
    assert (target.read_text(), target.stat().st_mode & 0o777) == (RIGHT, 0o750)


def test_a_write_that_fails_leaves_the_old_file_and_no_litter(folder, monkeypatch):
    def full_disk(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    folder.write("job.yaml", WRONG)
    monkeypatch.setattr(os, "fsync", full_disk)
    assert "No space left" in folder.run("fix", ".").stderr
    assert {file.name: file.read_text() for file in folder.path.iterdir()} == {"job.yaml": WRONG}


def test_a_fix_that_would_overwrite_a_placeholder_says_what_to_set_where(folder):
    folder.write("job", text := script("--executor-memory $SIZE"))
    outcome = folder.run("fix", "job", "--var", "SIZE=1.5g")
    assert "in $SIZE, set spark.executor.memory to 1536m" in outcome.output
    assert folder.read("job") == text
