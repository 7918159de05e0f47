"""The quota that is typed into a plan, and the one that it asks for."""

import pytest
import yaml

from sizing.base.values import InvalidInput
from sizing.core.fit.target import Target
from sizing.core.snapshot.builder import snapshot_of
from sizing.planning.typed_quota import typed_limit
from tests.planning.plans import plan, planned, sized
from tests.support.objects import quota


def with_gpus(vendor="nvidia.com"):
    prefix = "spark.executor.resource.gpu"
    conf = {f"{prefix}.amount": "2", f"{prefix}.vendor": vendor, f"{prefix}.discoveryScript": "/d"}
    return planned(job=sized(conf=conf))


@pytest.mark.parametrize(
    ("key", "text"),
    [
        ("pods", "2.5"),
        ("requests.cpu", "64Gi"),
        ("limits.cpu", "64G"),
        ("pods", "1Ki"),
        ("requests.memory", "256"),
        ("requests.nvidia.com/gpu", "0.5"),
    ],
)
def test_a_slip_in_a_typed_limit_names_its_key(key, text):
    with pytest.raises(InvalidInput) as raised:
        typed_limit(key, text)
    assert raised.value.field == f"quota.{key}"


def test_any_key_that_kubernetes_has_may_be_typed():
    result = plan(planned(), quota={"services.loadbalancers": "0", "requests.cpu": "3500m"})
    assert result.verdict == "fits"
    assert yaml.safe_load(result.quota)["spec"]["hard"]["services.loadbalancers"] == "0"


def test_a_stored_slip_is_named_and_nothing_is_said_to_fit():
    result = plan(planned(), quota={"requests.cpu": "64Gi", "pods": "9"})
    assert (result.verdict, "'64Gi' for requests.cpu" in result.summary) == ("unknown", True)


@pytest.mark.parametrize("memory", ["25Gi", None])
@pytest.mark.parametrize("vendor", ["nvidia.com", "amd.com"])
def test_gpus_are_asked_for_though_no_quota_limits_them(vendor, memory):
    result = plan(with_gpus(vendor), memory=memory, headroom_percent=25)
    assert yaml.safe_load(result.quota)["spec"]["hard"][f"requests.{vendor}/gpu"] == "5"
    assert [(e.peak, e.hard) for e in result.demand if "gpu" in e.key] == [("4", None)]


def test_gpus_overflow_their_quota():
    result = plan(with_gpus() | {"count": 2}, quota={"requests.nvidia.com/gpu": "6"})
    assert (result.verdict, result.demand[0].missing) == ("partial", "2")


def test_a_gpu_key_that_kubernetes_never_charges_is_pointed_out():
    [note] = plan(with_gpus(), quota={"limits.nvidia.com/gpu": "1"}).notes
    assert note.endswith("type requests.nvidia.com/gpu.")


@pytest.mark.parametrize(
    ("other", "named"),
    [
        (sized(conf={"spark.kubernetes.namespace": "etl"}), "etl"),
        (sized(), "etl"),
        (sized(namespace="ml"), None),
    ],
)
def test_the_quota_names_the_namespace_that_the_jobs_share(other, named):
    result = plan(planned(job=sized(namespace="etl")), planned(job=other))
    assert yaml.safe_load(result.quota)["metadata"].get("namespace") == named


def test_the_jobs_namespace_picks_the_quota_of_a_cluster_with_several():
    objects = [quota("etl", {"pods": "5"}), quota("ml", {"pods": "50"})]
    cluster = Target(snapshot_of(objects, "objects"), cluster="prod")
    result = plan(planned(job=sized(namespace="etl"), count=2), memory=None, cluster=cluster)
    assert (result.verdict, result.demand[0].hard) == ("partial", "5")


def test_the_quota_says_that_it_leaves_jobs_out():
    unsized = planned(job={"conf": {"spark.executor.memory": "1.5g"}})
    assert plan(planned()).quota.startswith("apiVersion")
    first_line = plan(planned(), unsized, deleted_jobs=("old",)).quota.splitlines()[0]
    assert first_line == "# Jobs left out, as they were deleted or could not be counted: 2"
