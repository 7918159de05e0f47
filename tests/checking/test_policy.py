import pytest

from sizing.base.values import InvalidInput
from sizing.checking.policy import parse_policy
from tests.checking.helpers import checked, checked_folder
from tests.core.helpers import cases, codes, finding
from tests.formats.helpers import SAMPLES, kubeflow

# A driver of 1 cpu and 2867Mi, and three executors of 2 cpus and 5734Mi.
JOB = SAMPLES["kubeflow.yaml"]
WARNED = kubeflow("executor: {memory: 8g, memoryOverhead: 400m}")
WAIVER = '[[waivers]]\ncode = "overhead-below-default"\nreason = "Measured"\n'


@pytest.mark.parametrize(
    ("name", "enough", "too_little"),
    [
        ("max_pod_memory", '"5734Mi"', '"5733Mi"'),
        ("max_pod_cpu", "2", "1.9"),
        ("max_job_memory", '"20069Mi"', '"20068Mi"'),
        ("max_job_cpu", "7", '"6999m"'),
    ],
)
def test_a_budget_is_inclusive(name, enough, too_little):
    assert codes(checked(JOB, policy=f"[budgets]\n{name} = {enough}")) == []
    assert codes(checked(JOB, policy=f"[budgets]\n{name} = {too_little}")) == ["over-budget"]


def test_a_variable_may_have_a_dot_in_its_name():
    policy = parse_policy(b'[variables]\nparams.memory = "4g"')
    assert policy.variables == {"params.memory": "4g"}


def test_dynamic_allocation_is_held_to_a_budget_at_its_ceiling():
    policy, text = "budgets.max_job_cpu = 40", SAMPLES["scheduled.yaml"]
    assert "requests 41" in finding(checked(text, policy=policy), "over-budget")["message"]
    unbounded = checked(text.replace(", maxExecutors: 10", ""), policy=policy)
    assert "no ceiling" in finding(unbounded, "over-budget")["message"]


@pytest.mark.parametrize(
    ("scope", "passes"),
    **cases(
        everywhere=("", True),
        its_folder=('path = "./jobs/"', True),
        its_pattern=('path = "jobs/*.yaml"\njob = "e*"', True),
        any_depth=('path = "jobs/**/*.yaml"', True),
        another_folder=('path = "job"', False),
        another_job=('job = "report"', False),
    ),
)
def test_a_waiver_applies_within_its_scope_and_keeps_its_reason(scope, passes):
    report = checked_folder({"jobs/a.yaml": WARNED}, policy=f'fail_on = "warning"\n{WAIVER}{scope}')
    assert report["ok"] == passes
    waived = finding(report["results"][0], "overhead-below-default")["waived"]
    assert waived == ("Measured" if passes else None)


def test_excluded_files_are_not_read():
    report = checked_folder({"a.yaml": JOB, "old/b.yaml": JOB + "\t"}, policy='exclude = ["old"]')
    assert (report["ok"], len(report["results"])) == (True, 1)


def test_defaults_and_variables_serve_files_that_do_not_say():
    policy = '[defaults]\nspark_version = 3.4\nlanguage = "Scala"\n[variables]\nCORES = 3'
    result = checked("spark.executor.cores ${CORES}\n", policy=policy)
    assert (result["spark_version"], result["executor"]["cores"]) == ("3.4", 3)
    assert checked(JOB, policy=policy)["spark_version"] == "3.5"


@pytest.mark.parametrize(
    ("text", "named"),
    **cases(
        no_reason=('[[waivers]]\ncode = "job-grew"', "reason"),
        blank_reason=(WAIVER.replace("Measured", " "), "reason"),
        unknown_code=(WAIVER.replace("below", "under"), "overhead-under-default"),
        unknown_key=("[budgets]\nmax_memory = 1", "budgets.max_memory"),
        sparks_units=('[budgets]\nmax_pod_memory = "4096m"', "64Gi"),
        syntax=("\nfail_on = warning", "line 2"),
    ),
)
def test_a_mistake_in_the_policy_is_named(text, named):
    with pytest.raises(InvalidInput, match=named):
        parse_policy(text.encode())
