import pytest

from sizing.formats.masking import masked_text
from sizing.formats.source import Source
from tests.checking.helpers import checked, checked_folder
from tests.core.helpers import cases, finding
from tests.formats.helpers import changed_lines, edited, job_in, kubeflow

OPTIONS = "--master k8s://x --conf spark.db.password=p4z --num-executors 7 --executor-memory 4g"
WORDS = [*OPTIONS.split(), "local:///etl.py", "today"]


def pod(*lines):
    header = "apiVersion: v1\nkind: Pod\nspec:\n  containers:\n  - name: submit\n"
    return header + "".join(f"    {line}\n" for line in lines)


def items(words):
    return [f'- "{word}"' for word in words]


COMMANDS = {
    "one_list": pod("command:", "- /opt/spark/bin/spark-submit", *items(WORDS)),
    "two_lists": pod("command: [spark-submit]", "args:", *items(WORDS)),
    "split_options": pod("command: [spark-submit, --verbose]", "args:", *items(WORDS)),
    "after_an_entrypoint": pod("args:", *items(["spark-submit", *WORDS])),
    "flow": pod(f"command: {['spark-submit', *WORDS]}"),
    "in_a_shell": pod(f'command: [sh, -c, "spark-submit {" ".join(WORDS)}"]'),
    "plain": pod("args:", "- spark-submit", *(f"  {word}" for word in WORDS)),
    "folded": pod("args:", "- >-", "  spark-submit", *(f"  {word}" for word in WORDS)),
    "literal": pod("args:", "- |", f"  spark-submit {OPTIONS} \\", "    local:///etl.py today"),
}
every_command = pytest.mark.parametrize("text", COMMANDS.values(), ids=COMMANDS)


@every_command
def test_it_is_the_job_that_a_script_would_give(text):
    assert job_in(text) == job_in(f"spark-submit {' '.join(WORDS)}")


@pytest.mark.parametrize("name", COMMANDS)
def test_a_finding_has_the_hosts_line(name):
    text = COMMANDS[name].replace("4g", "1.5g")
    line = finding(checked(text), "invalid-size")["location"]["line"]
    is_one_line_to_the_shell = name in ("plain", "folded")
    assert ("spark-submit" if is_one_line_to_the_shell else "1.5g") in text.split("\n")[line - 1]


@every_command
def test_it_is_edited_in_place(text):
    assert edited(text, {"conf": {"spark.executor.memory": "6g"}}) == text.replace("4g", "6g")
    after = job_in(edited(text, {"conf": {"spark.executor.memory": None, "spark.a": "b 'c'"}}))
    assert after.conf["spark.a"] == "b 'c'" and "spark.executor.memory" not in after.conf
    assert after.app.arguments == ("today",)


@every_command
def test_its_secrets_are_masked(text):
    masked = masked_text(Source("job", text))
    assert "p4z" not in masked and "4g" in masked


def test_the_other_items_of_a_list_keep_their_lines():
    text = COMMANDS["two_lists"]
    added = changed_lines(text, edited(text, {"conf": {"spark.a": "b"}}))
    assert added == ['+    - "--conf"', "+    - spark.a=b"]
    removed = changed_lines(text, edited(text, {"conf": {"spark.executor.memory": None}}))
    assert removed == ['-    - "--executor-memory"', '-    - "4g"']


ENV = "env: [{name: GB, value: 3}, {name: HEAP, value: $(GB)g}, {name: MASTER, value: 'k8s://x'}]"


@pytest.mark.parametrize(
    "lines",
    **cases(
        by_the_kubelet=[ENV, "command: [spark-submit, --executor-memory, $(HEAP), a.py]"],
        by_the_kubelet_in_a_shell=[ENV, "args: [spark-submit --executor-memory $(HEAP) a.py]"],
        by_the_shell=[ENV, "args: [spark-submit --executor-memory $HEAP a.py]"],
        by_spark=["env: [{name: SPARK_EXECUTOR_MEMORY, value: 3g}]", "args: [spark-submit, a.py]"],
    ),
)
def test_the_containers_environment_counts(lines):
    assert checked(pod(*lines))["executor"]["memory_mib"]["heap"] == 3072


def test_a_value_from_a_config_map_is_unread():
    env = "env: [{name: HEAP, valueFrom: {configMapKeyRef: {name: a, key: b}}}]"
    text = pod(env, "command: [spark-submit, --executor-memory, $(HEAP), a.py]")
    [result] = checked_folder({"pod.yaml": text})["results"]
    assert finding(result, "unread-job")["location"]["line"] == 7


def test_a_cron_job_gives_its_schedule():
    container = f"{{command: {['spark-submit', *WORDS]}}}"
    text = (
        "apiVersion: batch/v1\nkind: CronJob\nspec:\n  schedule: 0 2 * * *\n"
        f"  jobTemplate: {{spec: {{template: {{spec: {{initContainers: [{container}]}}}}}}}}\n"
    )
    assert job_in(text).declared.schedule.cron == "0 2 * * *"
    assert edited(text, {"executor": {"instances": 8}}) == text.replace("'7'", "'8'")


@pytest.mark.parametrize("master", ["local[*]", "spark://main:7077", "yarn"])
def test_a_command_for_another_master_is_no_job(master):
    text = COMMANDS["one_list"].replace("k8s://x", master)
    assert len(checked_folder({"a.yaml": kubeflow(), "b.yaml": text})["results"]) == 1
