from tests.core.helpers import codes, sized


def test_a_master_from_a_command_may_be_kubernetes():
    for master, is_noted in (("$(get_master)", False), ("`get_master`", False), ("yarn", True)):
        found = codes(sized({"conf": {"spark.master": master}}), with_notes=True)
        assert ("not-kubernetes" in found) == is_noted


def test_a_wanted_pod_follows_a_lowered_least_heap():
    job = {"executor": {"pod_memory": "640Mi"}}
    assert codes(sized(job)) == ["heap-too-small"]
    lowered = sized(job | {"conf": {"spark.testing.reservedMemory": "1"}})
    assert lowered["executor"]["memory_mib"]["heap"] == 256
