"""Fields that say the same as a Spark setting."""

import pytest

from sizing.core.edits.changes import apply
from sizing.core.job.parsing import parse_job
from sizing.core.spark import keys
from sizing.formats.exporting import export
from tests.checking.helpers import checked
from tests.core.helpers import codes, finding, sized
from tests.formats.helpers import edited, kubeflow, script

TWINS = [*keys.TWINS.items(), *(((*f, "a"), f"{key}a") for f, key in keys.MAP_TWINS.items())]


def nested(field, value):
    return {field[0]: nested(field[1:], value)} if field else value


@pytest.mark.parametrize(("field", "key"), TWINS)
def test_twins_must_agree_and_the_newer_one_wins(field, key):
    one, other = ("cluster", "client") if key == keys.DEPLOY_MODE else ("1", "2")
    job = nested(field, one)
    assert codes(sized(job | {"conf": {key: one}})) == []
    assert codes(sized(job | {"conf": {key: other}})) == ["conflicting-settings"]
    assert codes(sized(job | {"changes": {"conf": {key: other}}})) == []
    assert key not in apply(parse_job({"conf": {key: other}}), job).conf


def test_the_deploy_mode_may_be_given_as_a_setting_alone():
    result = sized({"conf": {"spark.submit.deployMode": "client"}})
    assert (result["job"]["deploy_mode"], result["driver"], codes(result)) == ("client", None, [])


def test_kueue_is_no_rival_to_the_pods_scheduler():
    job = {"scheduler": {"name": "kueue"}, "conf": {keys.SCHEDULER_NAME: "packer"}}
    assert codes(sized(job)) == []


def test_kubeflows_batch_scheduler_overrides_the_setting():
    text = kubeflow("batchScheduler: yunikorn", f"sparkConf: {{{keys.SCHEDULER_NAME}: volcano}}")
    assert finding(checked(text), "ignored-setting")["setting"] == keys.SCHEDULER_NAME


def test_a_scheduler_may_be_typed_with_capitals():
    job = apply(parse_job({}), {"scheduler": {"name": "YuniKorn"}})
    assert "yunikorn.apache.org/task-groups" in export(job, "kubeflow").text


@pytest.mark.parametrize(
    "text",
    [
        kubeflow("batchScheduler: Volcano"),
        kubeflow("driver: {schedulerName: YuniKorn}"),
        script(f"--conf {keys.SCHEDULER_NAME}=YuniKorn"),
        '{"spark_version": "3.5", "scheduler": {"name": "YuniKorn"}}',
    ],
    ids=["batch", "one role", "script", "job"],
)
def test_a_file_has_to_spell_its_scheduler_exactly(text):
    mended = edited(text, finding(checked(text), "invalid-setting")["changes"])
    assert "invalid-setting" not in codes(checked(mended))
    assert "yunikorn" in mended or "volcano" in mended
