import pytest

from sizing.core.kube.quantity import format_quantity, parse_quantity
from sizing.core.spark.sizes import parse_size_bytes
from tests.core.helpers import finding, sized

THOUSANDTHS = {
    "1": 1000,
    "+.5": 500,
    "250m": 250,
    "0.1001": 101,
    "0.1n": 1,
    "1k": 10**6,
    "1e3": 10**6,
    "9501e-3": 9501,
    "1Ki": 1_024_000,
    "0.1Gi": 107_374_182_400,
    "3G": 3 * 10**12,
    "9Ei": (2**63 - 1) * 1000,
}


@pytest.mark.parametrize(("text", "thousandths"), THOUSANDTHS.items())
def test_quantities_are_read_as_the_api_server_reads_them(text, thousandths):
    assert parse_quantity(text) == thousandths
    assert parse_quantity(format_quantity("memory", thousandths)) == thousandths


@pytest.mark.parametrize(
    "text", ["", "1K", "4g", "NaN", "Infinity", "1_000", "1 Gi", "1e3Mi", "1GB", "-1", "\u0663"]
)
def test_what_is_no_quantity_is_refused(text):
    with pytest.raises(ValueError, match="not a Kubernetes quantity"):
        parse_quantity(text)


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        ("4G", 4 << 30, 4 << 30),
        ("4gb", 4 << 30, 4 << 30),
        ("1500k", 1_536_000, 1_536_000),
        ("7", 7 << 20, 7 << 20),
        ("4GiB", None, 4 << 30),
        ("1.5g", None, None),
        ("4 g", None, None),
    ],
)
def test_sparks_sizes_before_and_from_4_2(text, old, new):
    assert [parse_size_bytes(text, 2**20, is_new) for is_new in (False, True)] == [old, new]


@pytest.mark.parametrize(
    ("text", "meant"), [("4Gi", "4g"), ("1.5g", "1536m"), ("4096", "4g"), ("512 MB", "512m")]
)
def test_a_misspelt_heap_is_mended_to_what_was_meant(text, meant):
    result = sized({"spark_version": "3.5", "conf": {"spark.executor.memory": text}})
    assert finding(result, "invalid-size")["changes"] == {"conf": {"spark.executor.memory": meant}}


@pytest.mark.parametrize(("text", "meant"), [("4096m", "4Gi"), ("8g", "8Gi"), ("1.5GB", "1536Mi")])
def test_a_misspelt_pod_size_is_mended_to_what_was_meant(text, meant):
    result = sized({"executor": {"pod_memory": text}})
    assert finding(result, "invalid-size")["changes"] == {"executor": {"pod_memory": meant}}
