"""A pod in mid-resize, held against a real quota controller and scheduler.

There is no kubelet, so the test writes the pod's status as one would.
"""

import json

import pytest

from sizing.cluster.client import Address
from sizing.cluster.reader import read_snapshot
from sizing.core.kube.quantity import GIB
from tests.support.control_plane import ControlPlane
from tests.support.objects import namespace, node, pod, quota
from tests.support.programs import wait_for


@pytest.fixture(scope="module")
def plane(tmp_path_factory):
    with ControlPlane(tmp_path_factory.mktemp("plane")) as started:
        yield started


@pytest.mark.parametrize(
    ("name", "wanted", "pending", "held_gib"),
    [
        ("shrinking", "2Gi", None, 8),
        ("growing", "12Gi", "Deferred", 12),
        ("infeasible", "18Gi", "Infeasible", 8),
    ],
)
def test_a_resized_pod_holds_what_kubernetes_counts(plane, name, wanted, pending, held_gib):
    plane.create(namespace(name), node(name, memory="20Gi"))
    plane.kubectl("label", "node", name, f"case={name}")
    wait_for(lambda: plane.get("serviceaccounts", "-n", name)["items"], "the namespace")
    plane.create(pod("resized", name, name, wanted, {"spark-app-name": "etl"}))
    had = {"cpu": "1", "memory": "8Gi"}
    container = {"name": "main", "allocatedResources": had, "resources": {"requests": had}}
    condition = {"type": "PodResizePending", "status": "True", "reason": pending}
    status = {"containerStatuses": [container], "conditions": [condition] if pending else []}
    patch = json.dumps({"status": status})
    plane.kubectl("patch", "pod", "resized", "-n", name, "--subresource=status", "-p", patch)
    plane.create(quota(name, {"requests.memory": "99Gi"}))
    wait_for(lambda: plane.get("quota", "-n", name, "compute")["status"].get("used"), "the quota")

    snapshot = read_snapshot(Address(str(plane.kubeconfig), None), [name], "", lambda: None)
    found, nodes = snapshot.namespaces[name], snapshot.nodes
    (running,) = found.running["etl"]
    assert running.requests["memory"] == found.quotas[0].used["requests.memory"] == held_gib * GIB
    free_gib = nodes.free_now["memory"][nodes.names.index(name)] // GIB
    assert not is_scheduled(plane, name, free_gib + 1)
    assert is_scheduled(plane, name, free_gib)


def is_scheduled(plane, name, memory_gib):
    probe = pod(f"probe-{memory_gib}", name, memory=f"{memory_gib}Gi")
    probe["spec"]["nodeSelector"] = {"case": name}
    plane.create(probe)

    def read():
        return plane.get("pod", "-n", name, probe["metadata"]["name"])

    wait_for(lambda: read()["status"].get("conditions"), "the scheduler")
    return "nodeName" in read()["spec"]
