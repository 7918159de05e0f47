import pytest

from tests.core.helpers import target_of
from tests.core.pool_objects import daemon_set, node_pool, requirement
from tests.planning.plans import plan, planned, sized

JOB = planned(job=sized(executor="24Gi", instances=12))


def ranked(*objects, **settings):
    return plan(JOB, cluster=target_of(objects), **settings).nodes


def test_a_plan_has_a_cost_with_nothing_typed_in():
    result = plan(planned())
    assert result.cost_month == pytest.approx((3 * 0.033 + 10 * 0.00375) * 730.5, abs=0.01)
    assert result.cost_label == "list prices"


def test_a_pools_types_replace_the_estimates_at_their_own_prices():
    nodes = ranked(node_pool("m5.large m5.2xlarge r5.2xlarge"), daemon_set("410m", "1Gi"))
    assert [(each.name, each.cpu_cores, each.nodes, each.cost_hour) for each in nodes] == [
        ("r5.2xlarge in spark", 7.5, 6, 3.024),
        ("m5.2xlarge in spark", 7.5, 12, 4.608),
    ]


def test_a_type_that_the_limit_would_not_allow_enough_of_comes_last():
    nodes = ranked(node_pool("r5.2xlarge r5.16xlarge", limits={"nodes": 2}))
    assert [(each.nodes, each.over_limit) for each in nodes] == [(1, False), (6, True)]


def test_the_shortlist_of_a_wide_pool_has_its_cheapest_type_and_the_picked_one(monkeypatch):
    wide = node_pool(requirement("category", "In", "c", "m", "r"))
    shortlist = ranked(wide, node_type="c5.9xlarge in spark")
    assert len(shortlist) == 21 and shortlist[-1].name == "c5.9xlarge in spark"
    monkeypatch.setattr("sizing.planning.pool_shapes.MOST_RANKED", 2000)
    assert shortlist[0].cost_hour == ranked(wide)[0].cost_hour
