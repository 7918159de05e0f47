import pytest

from tests.checking.helpers import checked
from tests.core.helpers import finding
from tests.formats.helpers import job_in, script


@pytest.mark.parametrize(
    ("expression", "heap"),
    [
        ("$((GIB - (${GIB} * 30 + 99) / 100))", "5g"),
        ("$(( (1 - GIB) / 2 + 9 ))", "6g"),
        ("$((GIB / 0))", None),
        ("$((OTHER + 1))", None),
        ("$((GIB << 1))", None),
    ],
)
def test_arithmetic_on_known_numbers_is_followed(expression, heap):
    text = script(
        "--executor-memory ${HEAP}g", before=f"GIB=$1\nGIB=${{GIB:-8}}\nHEAP={expression}"
    )
    assert job_in(text).conf["spark.executor.memory"] == (heap or "${HEAP}g")


def test_the_thrift_servers_own_options_may_stand_among_sparks():
    server = "--class org.apache.spark.sql.hive.thriftserver.HiveThriftServer2"
    result = checked(f"spark-submit --master k8s://k {server} --hiveconf a=b --num-executors 3")
    assert result["ok"] and result["executor"]["count"] == 3


def test_defaults_that_are_mounted_into_the_container_are_named():
    pod = (
        "containers:\n- command: [spark-submit, --master, 'k8s://k', a.py]\n"
        "  volumeMounts: [{name: conf, mountPath: /opt/spark/conf}]\n"
    )
    assert "/opt/spark/conf" in finding(checked(pod), "incomplete-job")["message"]
    given = checked(pod, defaults={"spark.executor.memory": "4g"})
    assert "incomplete-job" not in [each["code"] for each in given["findings"]]
