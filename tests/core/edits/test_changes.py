import pytest

from sizing.base.values import InvalidInput
from sizing.core.edits.changes import apply, changes_between
from sizing.core.job.parsing import parse_job
from tests.core.helpers import cases

JOBS = [
    {},
    {"executor": {"pod_memory": "8Gi", "instances": 3, "labels": {"a": "1"}}},
    {"conf": {"spark.executor.memory": "4g", "spark.executor.instances": "5"}},
    {"conf": {"spark.executor.memoryOverhead": "1g"}, "executor": {"pod_memory": "4Gi"}},
    {"conf": {"spark.executor.memory": "2g"}, "executor": {"pod_memory": "6Gi"}},
]


@pytest.mark.parametrize(
    ("job", "changes", "outcome"),
    **cases(
        a_field_drops_its_key=(
            {"conf": {"spark.executor.instances": "5"}},
            {"executor": {"instances": 2}},
            {"executor": {"instances": 2}},
        ),
        a_key_drops_its_field=(
            {"driver": {"cpu_limit": "2"}},
            {"conf": {"spark.kubernetes.driver.limit.cores": "1"}},
            {"conf": {"spark.kubernetes.driver.limit.cores": "1"}},
        ),
        a_pod_size_drops_the_old_name_of_the_overhead=(
            {"conf": {"spark.yarn.executor.memoryOverhead": "1g"}},
            {"executor": {"pod_memory": "8Gi"}},
            {"executor": {"pod_memory": "8Gi"}},
        ),
        removing_a_key_drops_nothing_else=(
            {"conf": {"spark.executor.memory": "2g"}, "executor": {"pod_memory": "6Gi"}},
            {"conf": {"spark.executor.memory": None}},
            {"executor": {"pod_memory": "6Gi"}},
        ),
    ),
)
def test_the_newer_wish_wins(job, changes, outcome):
    assert apply(parse_job(job), changes) == parse_job(outcome)


@pytest.mark.parametrize("old", JOBS)
@pytest.mark.parametrize("new", JOBS)
def test_the_changes_between_two_jobs_lead_from_one_to_the_other(old, new):
    before, after = parse_job(old), parse_job(new)
    assert apply(before, changes_between(before, after)) == after


def test_it_does_not_matter_whether_a_number_is_quoted():
    quoted = {"executor": {"instances": "5", "cpu_limit": "1.5"}, "conf": {"spark.a": "true"}}
    bare = {"executor": {"instances": 5, "cpu_limit": 1.5}, "conf": {"spark.a": True}}
    assert parse_job(quoted) == parse_job(bare)


def nested(depth):
    return {"a": nested(depth - 1)} if depth else {}


@pytest.mark.parametrize(
    ("data", "field"),
    **cases(
        unknown=({"executor": {"memory": "4g"}}, "executor.memory"),
        wrong_type=({"executor": {"instances": "many"}}, "executor.instances"),
        wrong_choice=({"language": "rust"}, "language"),
        nested_setting=({"conf": {"spark": {"executor": 1}}}, "conf.spark"),
        template=({"driver": {"template": {"containers": 3}}}, "driver.template.containers"),
        nul=({"name": "a\0b"}, "name"),
        lone_surrogate=({"conf": {"spark.a": "\ud800"}}, "conf.spark.a"),
        huge_number=({"executor": {"instances": 10**30}}, "executor.instances"),
        many_settings=({"conf": {f"spark.k{n}": "" for n in range(2001)}}, "conf"),
        many_containers=({"driver": {"template": {"containers": [{}] * 1001}}}, "driver.template"),
        deep=({"driver": {"template": nested(70)}}, "driver.template"),
    ),
)
def test_a_malformed_job_is_refused_by_its_field(data, field):
    with pytest.raises(InvalidInput) as error:
        parse_job(data)
    assert error.value.field.startswith(field)
    with pytest.raises(InvalidInput) as error:
        apply(parse_job({}), data)
    assert error.value.field.startswith(f"changes.{field}")
