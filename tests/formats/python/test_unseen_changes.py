import pytest

from tests.core.helpers import cases
from tests.formats.python.helpers import BUILDER, executors, messages, notebook, results

CONF = 'conf = {"spark.executor.memory": "4g", "spark.kubernetes.namespace": "etl"}'
SUBMIT = 'SparkSubmitOperator(task_id="t", application="a.py", conf=conf)'
SESSION = f'builder = {BUILDER}.config("spark.executor.memory", "4g")'
MANIFEST = """{
    "apiVersion": "sparkoperator.k8s.io/v1beta2", "kind": "SparkApplication",
    "metadata": {"name": "etl", "labels": labels},
    "spec": {
        "type": "Python", "sparkVersion": "3.5.5", "mainApplicationFile": "local:///a.py",
        "image": image, "driver": {}, "executor": {"memory": heap},
    },
}"""
CONSTANTS = 'labels, image, heap = {"team": "a"}, "spark", "4g"'


def warnings(*lines, **variables):
    [result] = results("\n".join(lines), **variables)
    assert result.executor.memory_mib.heap == 4096
    return messages(result, "incomplete-job")


@pytest.mark.parametrize(
    ("lines", "cause"),
    **cases(
        dict=([CONF, "from team import tune", "tune(conf)", SUBMIT], "call of tune, on line 3"),
        keyword=([CONF, "import team", "team.tune(of=conf)", SUBMIT], "call of team.tune"),
        nested=([CONF, 'tune({"jobs": [conf]})', SUBMIT], "call of tune"),
        after_the_task=([CONF, SUBMIT, "tune(conf)"], "call of tune"),
        builder=([SESSION, "tune(builder)", "builder.getOrCreate()"], "call of tune"),
        returned=([SESSION, 'tune(builder).config("spark.a", "b").getOrCreate()'], "call of tune"),
        others_builder=(
            ['team.builder().config("spark.executor.memory", "4g").getOrCreate()'],
            "builder from team.builder",
        ),
        item=(
            [
                'sizes = {"heap": "4g"}',
                "override(sizes)",
                SESSION.replace('"4g"', 'sizes["heap"]'),
            ],
            "call of override",
        ),
        star=(
            ["GIB = 4", "from local import *", SESSION.replace('"4g"', 'f"{GIB}g"')],
            "import of * from local, on line 2",
        ),
        relative_star=([CONF, "from .types import *", SUBMIT], "import of * from types"),
        star_and_manifest=([CONSTANTS, "from local import *", MANIFEST], "from local"),
        manifest=([CONSTANTS, f"tune({MANIFEST})"], "call of tune"),
        exec=([CONF, 'exec(open("local.py").read())', SUBMIT], "call of exec"),
        removal=([CONF, "conf.pop(name)", SUBMIT], "call of pop"),
        command=(
            [
                'line = ["spark-submit", "--master", "k8s://k", "--executor-memory", "4g", "a.py"]',
                "add_options(line)",
                "subprocess.run(line)",
            ],
            "call of add_options",
        ),
    ),
)
def test_what_may_change_a_size_unseen_is_named_once(lines, cause):
    [message] = warnings(*lines)
    assert cause in message


@pytest.mark.parametrize(
    "lines",
    **cases(
        printed=[CONF, "print(conf, len(conf))", "json.dumps(conf)", SUBMIT],
        logged=[CONF, "from team import log", 'log.info("%s", conf)', "validate(conf)", SUBMIT],
        copied=[CONF, "tune(dict(conf))", "tune(**conf)", SUBMIT],
        started=[SESSION, "builder.getOrCreate()", "tune(builder)"],
        delta=[SESSION, "configure_spark_with_delta_pip(builder).getOrCreate()"],
        star_before=["from local import *", CONF, SUBMIT],
        star_of_library=[CONF, "from pyspark.sql.functions import *", SUBMIT],
        labels=[CONSTANTS, "add_owner(labels)", MANIFEST],
        image=[CONSTANTS, "from local import *", 'heap = "4g"', MANIFEST],
    ),
)
def test_what_cannot_change_a_size_is_not(lines):
    assert warnings(*lines) == []


def test_a_variable_of_its_name_vouches_for_it():
    assert warnings(CONF, "from local import *", SUBMIT, local="same") == []


def test_a_deleted_setting_is_gone():
    assert executors(f'{CONF}\ndel conf["spark.executor.memory"]\n{SUBMIT}') == [(2, 1, 1024)]


def test_a_notebook_that_runs_another_may_have_other_constants():
    cells = 'HEAP = "4g"', "%run ./settings.ipynb", SESSION.replace('"4g"', "HEAP")
    [result] = results({"a.ipynb": notebook(*cells)})
    assert len(messages(result, "incomplete-job")) == 1
