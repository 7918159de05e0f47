"""Words and environments, held against bash and against spark-submit itself."""

import os
import re
import subprocess

import pytest

from tests.checking.helpers import checked, checked_folder
from tests.core.helpers import cases, codes, finding
from tests.formats.helpers import changed_lines, edited, job_in, script
from tests.support.programs import program, spark_home

SUBMIT = "spark-submit --deploy-mode cluster a.py"
HEAP = "SPARK_EXECUTOR_MEMORY"


def as_bash_runs(text, folder, prints):
    """With a spark-submit that only prints what it was given."""
    (stand_in := folder / "spark-submit").write_text(f"#!/bin/sh\n{prints} >> seen\n")
    stand_in.chmod(0o755)
    environment = {"PATH": f"{folder}:{os.defpath}"}
    subprocess.run([program("bash"), "-c", text], cwd=folder, env=environment, check=True)
    return (folder / "seen").read_text()


@pytest.mark.parametrize(
    "value",
    **cases(
        substitution="$(echo -n k8s://a)",
        backticks="`echo -n k8s://a`",
        quoted='"$(echo -n "k8s://a")"',
        nested="$(echo -n $(echo -n k8s://a) | tr -d ' ')",
        nested_backticks="`echo -n \\`echo -n k8s://a\\``",
        bracket_in_quotes='$(echo "k8s://a) -x" | cut -d ")" -f 1)',
        quotes_within_quotes='"$(echo "$(echo "a\'s) -x")" | cut -c 1)"',
        within_a_word="k8s://$(echo -n a):$(echo -n 443)",
        default="${NOT_SET:-$(echo -n k8s://a)}",
        within_a_default="${NOT_SET:-k8s://`echo -n a`}",
        arithmetic="k8s://a:$(( 440 + 3 ))",
        over_lines="$(\n  echo -n a |  # it's (one\n  tr a b\n)",
        here_document="$(cut -c 1 <<END\nit's )\nEND\n)",
    ),
)
@pytest.mark.parametrize(
    "use",
    **cases(
        directly="spark-submit --master VALUE",
        variable="URL=VALUE\nspark-submit --master $URL",
        among_options='export URL=VALUE\nOPTS="-v --master $URL"\nspark-submit $OPTS',
    ),
)
def test_an_unknown_value_is_one_word(value, use, tmp_path):
    text = f"#!/bin/bash\n{use.replace('VALUE', value)} --executor-memory 7g a.py x\n"
    words = as_bash_runs(text, tmp_path, 'printf "%s\\n" "$@"').splitlines()
    assert words[words.index("--master") + 2 :] == ["--executor-memory", "7g", "a.py", "x"]
    job = job_in(text)
    assert (job.conf["spark.executor.memory"], job.app.main_file) == ("7g", "a.py")
    assert (list(job.app.arguments), job.declared.remarks.refused) == (["x"], {})


@pytest.mark.parametrize(
    ("text", "expected"),
    **cases(
        exported=(f"export {HEAP}=3g\n{SUBMIT}", "3g"),
        not_exported=(f"{HEAP}=3g\n{SUBMIT}", None),
        exported_afterwards=(f"{HEAP}=3g\nexport A {HEAP}\n{SUBMIT}", "3g"),
        exported_first=(f"export {HEAP}\n{HEAP}=3g\n{SUBMIT}", "3g"),
        exported_too_late=(f"{SUBMIT}\nexport {HEAP}=3g", None),
        quoted_whole=(f'export "{HEAP}=3g"\n{SUBMIT}', "3g"),
        declared=(f"declare -rx {HEAP}=3g\n{SUBMIT}", "3g"),
        all_exported=(f"set -ea\n{HEAP}=3g\nset +a\n{SUBMIT}", "3g"),
        no_longer_all=(f"set -o allexport\nset +o allexport\n{HEAP}=3g\n{SUBMIT}", None),
        with_a_default=(f'export {HEAP}="${{{HEAP}:-3g}}"\n{SUBMIT}', "3g"),
        unset=(f"export {HEAP}=3g\nunset {HEAP}\n{SUBMIT}", None),
        unexported=(f"export {HEAP}=3g\nexport -n {HEAP}\n{SUBMIT}", None),
        prefix=(f"export {HEAP}=2g\nA=3 {HEAP}=${{A}}g {SUBMIT}", "3g"),
        prefix_of_another=(f"{HEAP}=3g true\n{SUBMIT}", None),
        env=(f"/usr/bin/env A=1 {HEAP}=3g {SUBMIT}", "3g"),
        env_without=(f"export {HEAP}=3g\nenv -u {HEAP} {SUBMIT}", None),
        env_empty=(f'export {HEAP}=3g\nenv -i PATH="$PATH" {SUBMIT}', None),
        chain=(f"cd . && export {HEAP}=3g && {SUBMIT}", "3g"),
        subshell=(f"(export {HEAP}=3g)\n{SUBMIT}", None),
        other_branch=(f"if false; then export {HEAP}=3g; else {SUBMIT}; fi", None),
        another_shell=(f"export {HEAP}=3g\nbash -c '{SUBMIT}'", "3g"),
        in_backticks=(f"export {HEAP}=3g\nOUT=`{SUBMIT}`", "3g"),
    ),
)
def test_the_environment_is_the_one_that_bash_passes(text, expected, tmp_path):
    assert as_bash_runs(text, tmp_path, f'echo "${HEAP}"').strip() == (expected or "")
    assert job_in(f"#!/bin/bash\n{text}\n").conf.get("spark.executor.memory") == expected


@pytest.mark.parametrize(
    ("wrapper", "expected"),
    [
        ("sudo -u etl", None),
        ("sudo -E", "3g"),
        ("kubectl exec client --", None),
        (f"docker run -e {HEAP}=5g spark", "5g"),
        (f"docker run -e {HEAP} spark", "3g"),
    ],
)
def test_exports_do_not_follow_a_command_elsewhere(wrapper, expected):
    job = job_in(f"export {HEAP}=3g\n{wrapper} {SUBMIT}\n")
    assert job.conf.get("spark.executor.memory") == expected


def test_a_prefix_does_not_reach_its_own_commands_words():
    job = job_in("M=2g\nM=9g spark-submit --executor-memory $M a.py")
    assert job.conf["spark.executor.memory"] == "2g"


@pytest.mark.parametrize(
    "before",
    [
        f"export {HEAP}=$(cat size)",
        f"if big; then export {HEAP}=9g; fi",
        f"export {HEAP}; read {HEAP}",
    ],
)
def test_an_environment_that_the_run_decides_is_asked_for(before):
    text = script("", before=before)
    assert f"--var {HEAP}=" in finding(checked(text), "invalid-size")["fix"]
    assert checked(text, variables={HEAP: "9g"})["executor"]["memory_mib"]["heap"] == 9216
    assert codes(checked(script("--executor-memory 2g", before=before))) == []


def test_an_export_after_the_function_is_pointed_out():
    result = checked(f"run() {{ {SUBMIT}; }}\nexport {HEAP}=9g\nrun")
    assert HEAP in finding(result, "incomplete-job")["message"]


@pytest.mark.parametrize(
    "options", ["$MORE", "$(cat options)", "$A $B", "--properties-file <(cat a b)"]
)
def test_options_that_cannot_be_seen_are_pointed_out_and_hide_no_others(options):
    result = checked(script(f"{options} --executor-memory 3g", before="MORE=`cat options`"))
    assert (set(codes(result)), result["executor"]["memory_mib"]["heap"]) == (
        {"incomplete-job"},
        3072,
    )


def test_a_variable_named_for_spark_submits_arguments_is_not_the_main_file():
    result = checked(script("--class a.B $SPARK_SUBMIT_ARGS", "$APP"))
    assert "options that cannot be seen" in finding(result, "incomplete-job")["message"]


def test_the_sites_defaults_beat_the_environment():
    job = job_in(f"{HEAP}=9g {SUBMIT}", defaults={"spark.executor.memory": "2g"})
    assert job.conf["spark.executor.memory"] == "2g"


def test_an_edit_outranks_the_environment_and_leaves_it_alone():
    text = f"export {HEAP}=3g\n{SUBMIT}\n"
    after = edited(text, {"conf": {"spark.executor.memory": "5g"}})
    assert changed_lines(text, after)[1:] == [
        "+spark-submit --deploy-mode cluster --conf spark.executor.memory=5g a.py"
    ]


LAYERS = {
    "first.conf": "spark.executor.instances 9\n",
    "base.conf": "spark.executor.memory 2g\nspark.driver.cores 2\nspark.driver.memory 600m\n",
    "extra.conf": "spark.executor.memory 3g\nspark.driver.cores 3\nspark.driver.memory 700m\n",
    "last.conf": "spark.executor.memory 4g\n",
    "run.sh": f"export {HEAP}=9g SPARK_EXECUTOR_CORES=5 MASTER=local\nSPARK_DRIVER_MEMORY=1g\n"
    "spark-submit -v -c spark.driver.cores=6 --extra-properties-file extra.conf "
    "--extra-properties-file last.conf --properties-file first.conf --properties-file base.conf "
    "--class absent.Main absent.jar\n",
}
LAYERED = {
    "spark.master": "local",
    "spark.executor.memory": "4g",
    "spark.executor.cores": "5",
    "spark.driver.memory": "700m",
    "spark.driver.cores": "6",
}


def test_the_layers_of_settings_win_in_sparks_order():
    [result] = checked_folder(LAYERS)["results"]
    assert result["job"]["conf"] == LAYERED
    assert "An earlier --properties-file" in finding(result, "ignored-setting")["message"]


def test_real_spark_submit_agrees_on_that_order(tmp_path):
    for name, text in LAYERS.items():
        (tmp_path / name).write_text(text)
    home = spark_home()
    environment = {"PATH": f"{home}/bin:{os.environ['PATH']}", "SPARK_HOME": str(home)}
    done = subprocess.run(
        ["bash", "run.sh"], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    parsed = dict(re.findall(r"(?m)^  (\w+) +(\S+)$", done.stdout + done.stderr))
    names = ("master", "executorMemory", "executorCores", "driverMemory", "driverCores")
    assert [parsed[name] for name in (*names, "numExecutors")] == [*LAYERED.values(), "null"]


@pytest.mark.parametrize(
    ("option", "last_without", "first_with"),
    [
        ("--extra-properties-file a.conf", "4.1.2", "4.2.0"),
        ("--load-spark-defaults", "3.5.5", "4.0"),
    ],
)
def test_an_option_is_refused_before_its_release(option, last_without, first_with):
    assert (
        "no such option"
        in checked(script(option), spark_version=last_without)["findings"][0]["message"]
    )
    assert checked(script(option), spark_version=first_with)["ok"]
