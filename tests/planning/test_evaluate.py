import pytest
import yaml

from sizing.core.cost import Prices
from sizing.core.fit.target import Target
from sizing.core.snapshot.builder import snapshot_of
from tests.planning.plans import plan, planned, sized
from tests.support.objects import quota


@pytest.mark.parametrize(
    ("items", "peak"),
    [
        ([planned(count=3)], "30Gi"),
        ([planned("0 2 * * *"), planned("0 3 * * *")], "10Gi"),
        ([planned("0 2 * * *", 61), planned("0 3 * * *")], "20Gi"),
        ([planned("30 23 * * SUN"), planned("0 0 * * MON")], "20Gi"),
        ([planned("0 2 * * *", None), planned("0 9 * * *")], "20Gi"),
        ([planned("0 2 1 6 *"), planned("0 2 * * *")], "20Gi"),
        ([planned("@every 11m", 10)], "10Gi"),
        ([planned("0 * * * *", 150)], "30Gi"),
    ],
    ids=[
        "copies",
        "back to back",
        "a minute over",
        "over the weekend",
        "no duration",
        "yearly",
        "an interval that does not divide the week",
        "own overlap",
    ],
)
def test_the_peak_is_what_runs_at_once(items, peak):
    assert plan(*items).demand[0].peak == peak


def test_an_overflow_says_when_and_who():
    [overflow] = plan(
        planned(), planned("0 2 * * TUE"), planned("30 2 * * TUE"), planned("0 9 * * *")
    ).overflows
    assert (overflow.start_minute, overflow.end_minute) == (1440 + 150, 1440 + 180)
    assert (overflow.peak, overflow.jobs) == ("30Gi", ["job-0", "job-1", "job-2"])


def test_staggering_moves_no_more_than_it_must():
    stagger = plan(*[planned("0 2 * * *")] * 5).stagger
    assert sorted((each.shift_minutes, each.schedule) for each in stagger.shifts) == [
        (60, "0 3 * * *")
    ] * 2 + [(120, "0 4 * * *")]
    assert (stagger.peak, stagger.fits) == ("20Gi", True)


@pytest.mark.parametrize("minute", [0, 5, 7])
@pytest.mark.parametrize(("minutes", "shift"), [(29, 30), (30, 30), (31, 45)])
def test_a_staggered_job_starts_at_the_first_step_after_the_other_ends(minute, minutes, shift):
    stagger = plan(*[planned(f"{minute} 2 * * *", minutes)] * 2, memory="15Gi").stagger
    assert [each.shift_minutes for each in stagger.shifts] == [shift]


def test_with_no_quota_the_verdict_is_unknown_but_the_peak_is_still_lowered():
    result = plan(planned("0 2 * * *"), planned("0 2 * * *"), memory=None)
    assert (result.verdict, result.stagger.peak) == ("unknown", "10Gi")
    assert "requests.memory: 24Gi" in result.quota


def test_nothing_is_suggested_where_nothing_would_be_gained():
    assert plan(planned(count=3), planned("0 2 * * *")).stagger is None


@pytest.mark.parametrize(("copies", "is_at_risk"), [(10, False), (11, True)])
def test_drivers_deadlock_once_they_leave_no_room_for_an_executor(copies, is_at_risk):
    assert bool(plan(planned(count=copies)).deadlock) == is_at_risk


def test_a_job_that_cannot_start_alone_refuses_the_plan():
    result = plan(planned(), planned(job={"conf": {"spark.executor.memory": "1.5g"}}))
    assert result.verdict == "refused"
    assert "1.5g" in result.items[1].problem


def test_dynamic_allocation_counts_at_its_start_or_at_its_ceiling():
    dynamic = {
        "spark.dynamicAllocation.enabled": "true",
        "spark.dynamicAllocation.maxExecutors": "5",
    }
    item = planned(job=sized(conf=dynamic))
    assert [plan(item, at_maximum=each).demand[0].peak for each in (False, True)] == [
        "10Gi",
        "22Gi",
    ]


def test_a_job_with_no_ceiling_says_that_it_counts_at_its_start():
    item = planned(job=sized(conf={"spark.dynamicAllocation.enabled": "true"}))
    assert plan(item).items[0].notes == []
    assert "no ceiling" in plan(item, at_maximum=True).items[0].notes[0]


def test_a_job_of_another_namespace_says_so():
    items = [planned(job=sized(namespace=name)) for name in ("etl", "ml", None)]
    assert [each.notes for each in plan(*items, namespace="etl").items] == [
        [],
        ["It counts as if it ran in etl, though its namespace is ml."],
        [],
    ]


@pytest.mark.parametrize(
    "other",
    [
        planned("0 9 * * *", job=sized(executor="2Gi"), count=10),
        planned(job=sized("1Gi", "1Gi")),
        planned("0 2 * * *", job=sized("1Gi", "1Gi")),
    ],
    ids=["at another time", "always running", "at the same time"],
)
def test_a_job_with_small_executors_hides_no_deadlock(other):
    large = planned("0 2 * * *", job=sized(executor="8Gi"), count=9)
    assert plan(large, other).deadlock


def test_an_executor_larger_than_the_quota_is_a_refusal_and_no_deadlock():
    result = plan(planned(job=sized(executor="26Gi")))
    assert (result.verdict, result.deadlock) == ("refused", None)


def test_there_is_no_deadlock_where_small_jobs_end_and_make_room():
    large = planned("0 2 * * *", job=sized(executor="8Gi"), count=8)
    assert plan(large, planned("0 2 * * *", job=sized(executor="1Gi"))).deadlock is None
    assert plan(large, planned(job=sized(executor="1Gi"))).deadlock


def test_every_overflow_is_marked_and_the_worst_are_described_on_all_their_days():
    result = plan(planned("0 * * * *", 10, count=3), planned("0 17 * * *", 10))
    assert len(result.overflow_spans) == 168
    assert len(result.overflows) == 4 * 7
    assert [each.peak for each in result.overflows].count("40Gi") == 7


def test_a_shift_says_the_move_apart_from_the_total():
    items = planned("0 2 * * *", count=2), planned("0 3 * * *", shift_minutes=-60)
    [shift] = plan(*items).stagger.shifts
    assert (shift.later_minutes, shift.shift_minutes) == (60, 0)


def test_counts_of_objects_that_outlive_a_run_are_never_lowered():
    hard = {"pods": "100", "count/pods": "100", "services": "40", "configmaps": "1"}
    needed = yaml.safe_load(plan(planned("0 2 * * *"), quota=hard).quota)["spec"]["hard"]
    assert needed == {"pods": "4", "count/pods": "100", "services": "40", "configmaps": "3"}


def cluster_of(*objects):
    return Target(snapshot_of(list(objects), "objects"), cluster="prod")


def test_the_download_names_the_clusters_only_namespace():
    result = plan(planned(), memory=None, cluster=cluster_of(quota("etl", {"pods": "9"})))
    assert yaml.safe_load(result.quota)["metadata"] == {"name": "compute", "namespace": "etl"}


def test_one_of_several_quotas_is_named():
    quotas = [quota("etl", {"memory": n}, name=name) for name, n in (("a", "1Ti"), ("b", "15Gi"))]
    result = plan(planned(count=2), memory=None, cluster=cluster_of(*quotas))
    assert result.summary.startswith("memory of quota 'b' overflows")
    assert result.overflows[0].quota == "b"


def test_a_clusters_prices_need_no_snapshot():
    result = plan(planned("@monthly"), cluster=Target(None, prices=Prices(gib_hour=1)))
    assert result.cost_month == 10


@pytest.mark.parametrize("instances", [1, 0], ids=["outside the peak", "once it scales up"])
def test_a_node_type_must_hold_every_pod(instances):
    conf = {"spark.dynamicAllocation.enabled": "true"}
    many = planned("0 2 * * *", job=sized(instances=60))
    large = planned("0 9 * * *", job=sized(executor="100Gi", instances=instances, conf=conf))
    nodes = plan(many, large, memory="1Ti").nodes
    assert {each.memory_gib > 100 for each in nodes if each.nodes} == {True}
