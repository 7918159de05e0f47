"""The settings with which people run Spark in less than 450 MiB."""

import pytest

from tests.core.helpers import codes, finding, sized

RESERVED = "spark.testing.reservedMemory"


def with_heap(heap, **conf):
    return sized({"conf": {"spark.executor.memory": heap, **conf}})


@pytest.mark.parametrize(
    ("reserved_mib", "least_mib"), [(100, 150), (0, 1), (300, 450), (600, 900)]
)
def test_the_least_heap_is_one_and_a_half_times_what_is_reserved(reserved_mib, least_mib):
    conf = {RESERVED: str(reserved_mib << 20)}
    assert with_heap(f"{least_mib}m", **conf)["executor"]["memory_mib"]["heap"] == least_mib
    refused = with_heap(f"{least_mib - 1}m", **conf)
    assert f"{least_mib} MiB" in finding(refused, "heap-too-small")["message"]


def test_the_heaps_regions_follow():
    regions = with_heap("300m", **{RESERVED: str(100 << 20)})["executor"]["heap_mib"]
    assert regions == {"reserved": 100, "user": 80, "execution": 60, "storage": 60}


def test_in_testing_mode_nothing_is_reserved():
    assert with_heap("200m", **{"spark.testing": "true"})["executor"]["heap_mib"]["reserved"] == 0


def test_the_default_heap_can_be_too_small_as_well():
    assert "heap-too-small" in codes(sized({"conf": {RESERVED: str(2**30)}}))


def test_spark_takes_no_unit_there():
    assert finding(with_heap("1g", **{RESERVED: "100m"}), "invalid-setting")["setting"] == RESERVED
