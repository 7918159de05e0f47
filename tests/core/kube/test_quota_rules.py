import json

import pytest

from sizing.base.values import InvalidInput
from sizing.core.snapshot.builder import snapshot_of
from tests.support.objects import quota

ACCEPTED = [
    *((key, "2") for key in ("services.loadbalancers", "services.nodeports", "resourcequotas")),
    ("replicationcontrollers", "0"),
    ("pods", "2000m"),
    ("pods", "1k"),
    ("requests.cpu", "2.5"),
    ("requests.cpu", "64Gi"),
    ("limits.ephemeral-storage", "1Ti"),
    ("hugepages-2Mi", "1Gi"),
    ("requests.hugepages-1Gi", "4Gi"),
    ("requests.nvidia.com/gpu", "4"),
    ("requests.nvidia.com/gpu", "0.5"),
    ("example.kubernetes.io/thing", "0.5"),
    ("count/sparkapplications.sparkoperator.k8s.io", "10"),
    ("gold.storageclass.storage.k8s.io/requests.storage", "1.5Gi"),
]
REFUSED = [
    *((key, "2") for key in ("memroy", "storage", "limits.storage", "gpu", "Pods", "a/b/c")),
    *((key, "2") for key in ("/gpu", "count/", "NVIDIA.com/gpu", "a_b/c", f"count/{'x' * 64}")),
    ("limits.hugepages-2Mi", "1Gi"),
    ("hugepages-", "1Gi"),
    ("pods", "2.5"),
    ("pods", "-1"),
    ("services.loadbalancers", "500m"),
    ("count/pods", "2.5"),
    ("nvidia.com/gpu", "0.5"),
    ("requests.memory", "64g"),
]


@pytest.mark.parametrize(("key", "amount"), ACCEPTED)
def test_a_valid_quota_is_read(key, amount):
    [read] = snapshot_of([quota("etl", {key: amount})], "objects").namespaces["etl"].quotas
    assert list(read.hard) == [key]


@pytest.mark.parametrize(("key", "amount"), REFUSED)
def test_an_invalid_quota_is_refused_by_its_key(key, amount):
    with pytest.raises(InvalidInput, match=key):
        snapshot_of([quota("etl", {key: amount})], "objects")


def test_a_real_api_server_agrees(control_plane):
    def is_accepted(key, amount):
        manifest = json.dumps(quota("default", {key: amount}))
        arguments = ("create", "--dry-run=server", "--validate=false", "-f", "-")
        return control_plane.try_kubectl(*arguments, stdin=manifest).returncode == 0

    assert [each for each in ACCEPTED + REFUSED if is_accepted(*each)] == ACCEPTED
