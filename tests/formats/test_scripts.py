import pytest

from tests.checking.helpers import checked, checked_all, checked_folder
from tests.core.helpers import assert_has, cases, codes, finding
from tests.formats.helpers import job_in, script

TEMPLATE = "spec:\n  containers:\n  - {}\n  - {name: l, resources: {limits: {memory: 67Mi}}}\n"
BARE = "spark-submit --executor-memory 4g a.py"


def heap_of(text, **options):
    return checked(text, **options)["executor"]["memory_mib"]["heap"]


@pytest.mark.parametrize(
    "text",
    **cases(
        flag_beats_a_later_conf=script("--executor-memory=4g --conf spark.executor.memory=8g"),
        last_conf_wins=script("-c spark.executor.memory=8g --conf=spark.executor.memory=4g"),
        later_words_are_the_applications=script(
            "--executor-memory 4g", "a.py --executor-memory 1g"
        ),
        variable=script('--executor-memory "${SIZE}g"', before="export SIZE=4"),
        default=script("--executor-memory ${SIZE:-4g}"),
        assigned_default=script("--executor-memory $SIZE", before=': "${SIZE:=4g}"'),
        split_variable=script("$OPTS", before='OPTS="-v"\nOPTS+=" --executor-memory 4g"'),
        array=script('"${opts[@]}"', before="opts=(\n  # large\n  --executor-memory 4g\n)"),
        set_after_sourcing=script("--executor-memory $M", before="M=1g; . ./prod.env; M=4g"),
        virtual_environment=script("--executor-memory $M", before="M=4g; . venv/bin/activate"),
        set_once_for_a_function="M=4g\nrun() {\n" + BARE.replace("4g", "$M") + "\n}\nrun",
        no_shebang=BARE,
        no_shebang_and_a_template=f"cat > pod.yaml <<EOF\nkind: Pod\nEOF\n{BARE}",
        prompt=f"$ {BARE}",
        commented_out=f"#!/bin/sh\n# {BARE.replace('4g', '8g')}\n{BARE}",
        wrapped=f"#!/bin/sh\nnohup sudo -u etl /opt/spark/bin/{BARE} > log 2>&1 &",
        substitution=f"#!/bin/sh\nid=$({BARE} | tail -1)",
        function=f"#!/bin/sh\nrun() {{\n  {BARE}\n}}\nrun",
        bash_function="#!/bin/bash\nfunction run {\n  M=4g\n  " + BARE.replace("4g", "$M") + "\n}",
        condition=f"#!/bin/sh\nif {BARE}; then echo done; fi",
        case=f"#!/bin/sh\ncase $1 in\n  run) {BARE} ;;\nesac",
        usage_text=f"#!/bin/sh\ncat <<EOF\nIt's {BARE}\nEOF\n{BARE}",
        version_check=f"#!/bin/sh\ncommand -v spark-submit\nspark-submit --version\n{BARE}",
        shift_in_arithmetic=f"#!/bin/bash\nn=$((1 << 4))\n(( m = n << 2 ))\n{BARE}",
        apostrophe_in_a_substitution=f'#!/bin/sh\nx="$(echo "it\'s")"\n{BARE}',
        comment_in_backticks=script("\\\n `# sizes` \\\n --executor-memory 4g"),
        evaluated=f'#!/bin/sh\nCMD="{BARE}"\neval "$CMD"',
        in_another_shell=f"#!/bin/sh\nsudo bash -c 'cd /jobs && {BARE}'",
        through_kubectl=f"#!/bin/sh\nkubectl exec client -- {BARE}",
        windows="\ufeff" + script("\\\n  --executor-memory 4g").replace("\n", "\r\n"),
    ),
)
def test_a_command_is_read_as_a_shell_would_run_it(text):
    assert heap_of(text) == 4096
    assert "incomplete-job" not in codes(checked(text))


@pytest.mark.parametrize(
    "text",
    **cases(
        sourced=script("--executor-memory $M", before="M=2g; source ./prod.env"),
        sourced_over_a_default=script("--executor-memory ${M:-2g}", before=". $HOME/env.sh"),
        by_way_of_another=script("$OPTS", before='. env.sh; OPTS="--executor-memory ${M:-2g}"'),
        function="M=2g; run(){ spark-submit --executor-memory $M a.py; }; M=32g; run",
        bash_function="function run { spark-submit --executor-memory ${M:-2g} a.py; }; M=32g; run",
    ),
)
def test_a_size_that_may_be_another_at_run_time_is_said_to_be_and_can_be_given(text):
    assert "$M, which" in finding(checked(text), "incomplete-job")["message"]
    given = checked(text, variables={"M": "32g"})
    assert (given["executor"]["memory_mib"]["heap"], codes(given)) == (32768, [])


def test_a_size_after_the_main_file_is_pointed_out():
    text = script("", "a.py --name x --num-executors 9 --conf spark.executor.memory=9g")
    assert [each["setting"] for each in checked(text)["findings"][:2]] == [
        "--num-executors",
        "--conf spark.executor.memory",
    ]
    assert codes(checked(text)) == ["ignored-setting"] * 2


def test_without_a_deploy_mode_it_is_client_mode():
    assert_has(checked(BARE), {"driver": None, "executor": {"memory_mib": {"overhead": 409}}})


def test_each_command_is_a_job_on_its_own_line():
    results = checked_all(f"#!/bin/sh\n{BARE}\n\n{BARE}\n")
    assert [each["location"]["line"] for each in results] == [2, 4]


def test_a_value_decided_at_run_time_is_asked_for():
    text = script("--executor-memory $SIZE", before="SIZE=1g\nif big; then SIZE=8g; fi")
    assert "--var SIZE=" in finding(checked(text), "invalid-size")["fix"]
    assert heap_of(text, variables={"SIZE": "8g"}) == 8192


def test_a_main_file_that_hides_the_language_is_pointed_out():
    text = script("", main='"$APP"')
    assert "$APP" in finding(checked(text), "incomplete-job")["message"]
    assert codes(checked(text, language="python")) == []


def test_an_open_deploy_mode_is_asked_for():
    found = finding(checked("spark-submit --deploy-mode $MODE a.py"), "unreadable-file")
    assert "--var MODE=" in found["fix"]


@pytest.mark.parametrize(
    ("options", "cause"),
    **cases(
        blank_after_backslash=("\\ \n --executor-memory 4g", "blank follows the backslash"),
        comment_between=("\\\n # large\n --executor-memory 4g", "cut off"),
        typographic_dash=("\u2013executor-memory 4g", "typographic"),
        unclosed_quote=("--name 'etl", "never closed"),
        unknown_option=("--executor-memroy 4g", "no such option"),
        blanks_around_equals=("--conf spark.executor.memory = 4g", "KEY=VALUE"),
    ),
)
def test_a_command_that_would_not_do_what_it_seems_to_is_an_error(options, cause):
    result = checked(script(options))
    assert not result["ok"]
    assert cause in result["findings"][0]["message"]


def test_named_files_are_read_and_are_no_jobs_of_their_own():
    options = (
        "--properties-file /etc/job.conf -c spark.kubernetes.executor.podTemplateFile=pod.yaml"
    )
    files = {"a/run.sh": script(options), "a/pod.yaml": TEMPLATE}
    files["a/job.conf"] = "spark.executor.memory 2g\n"
    [result] = checked_folder(files)["results"]
    assert result["executor"]["pod"]["requests"]["memory"] == f"{2867 + 67}Mi"
    assert codes(checked(script(options))) == ["incomplete-job"] * 2


def test_a_sites_defaults_lie_underneath_unless_a_properties_file_replaces_them():
    site = {"spark.executor.memory": "3g", "spark.executor.cores": "2"}
    result = checked(script("--executor-cores 4"), defaults=site)
    assert_has(result["executor"], {"cores": 4, "memory_mib": {"heap": 3072}})
    assert heap_of(script("--properties-file other.conf"), defaults=site) == 1024


@pytest.mark.parametrize(
    "text",
    **cases(
        blank="spark.executor.memory 4g",
        equals="  spark.executor.memory = 4g  \r\n",
        colon="spark.executor.memory:4g\n",
        tab="\ufeffspark.executor.memory\t4g\n",
        continued="! note\nspark.executor.memory \\\n   4g\n",
        carriage_returns="# note\rspark.executor.memory 4g\r",
        last_wins="spark.executor.memory=1g\nspark.executor.memory=4g\n",
        as_yaml="spark.executor.memory: 4g\n",
    ),
)
def test_properties_are_read_as_java_reads_them(text):
    assert job_in(text).conf == {"spark.executor.memory": "4g"}


def test_a_comment_after_a_property_is_part_of_its_value():
    result = checked("spark.executor.memory 4g # large\n")
    assert "ends in a comment" in finding(result, "invalid-size")["message"]


def test_the_comment_says_what_spark_has_no_setting_for():
    job = job_in("# sparkgauge: spark_version=3.4 language=python\nspark.executor.memory 4g\n")
    assert (job.spark_version, job.language) == ("3.4", "python")
