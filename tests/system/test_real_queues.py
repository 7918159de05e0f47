"""Reading queues from a real API server. The CRDs are minimal ones, and no controller runs."""

import json

import pytest

from sizing.cluster.client import Address
from sizing.cluster.reader import read_as_file, read_snapshot
from sizing.core.fit.target import Target
from sizing.core.job.parsing import parse_job
from sizing.core.size import size
from sizing.formats import snapshot_file
from tests.core.queue_objects import (
    application,
    cluster_queue,
    cohort,
    kueue,
    volcano_queue,
    yunikorn,
)
from tests.support.control_plane import ControlPlane
from tests.support.fake_api_server import write_kubeconfig
from tests.support.objects import namespace, node, pod
from tests.support.programs import ROOT, wait_for

KUEUE = "kueue.x-k8s.io"
KINDS = [
    *((kind, KUEUE) for kind in ("LocalQueue", "ClusterQueue", "Cohort", "ResourceFlavor")),
    ("Queue", "scheduling.volcano.sh"),
]
SECRET = "not-for-a-snapshot"


def definition(kind, group):
    """Only v1beta1 is served, as by a Kueue before 0.15."""
    schema = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
    version = {"name": "v1beta1", "served": True, "storage": True}
    spec = {
        "group": group,
        "names": {"kind": kind, "plural": f"{kind.lower()}s"},
        "scope": "Namespaced" if kind == "LocalQueue" else "Cluster",
        "versions": [version | {"schema": {"openAPIV3Schema": schema}}],
    }
    header = {"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition"}
    return header | {"metadata": {"name": f"{kind.lower()}s.{group}"}, "spec": spec}


def queue_objects():
    selector = {"matchLabels": {"team": "data"}}
    own = kueue(cpu=4, used={"cpu": 1}, cohort="all", namespaceSelector=selector)
    sibling = cluster_queue({"any": {"cpu": 2, "memory": "1Gi"}}, "other", cohort="all")
    older = [each | {"apiVersion": f"{KUEUE}/v1beta1"} for each in (*own, sibling, cohort("all"))]
    config = yunikorn(rules=[{"name": "tag", "value": "namespace", "create": True}])
    config["data"]["other"] = SECRET
    running = pod("running", "etl", "a", "1Gi", {"spark-app-selector": "spark-1"})
    running["spec"]["schedulerName"] = "yunikorn"
    running["metadata"]["annotations"] = {"note": SECRET}
    return [*older, volcano_queue(allocated={"cpu": 1}, capability={"cpu": 4}), config, running]


@pytest.fixture(scope="module")
def plane(tmp_path_factory):
    with ControlPlane(tmp_path_factory.mktemp("plane")) as started:
        etl = namespace("etl")
        etl["metadata"]["labels"] = {"team": "data"}
        etl["metadata"]["annotations"] = {"yunikorn.apache.org/namespace.quota": '{"pods": "3"}'}
        started.create(etl, namespace("yunikorn"), node("a"), *(definition(*e) for e in KINDS))
        started.kubectl("wait", "--for=condition=Established", "crd", "--all")
        account = ("get", "-n", "etl", "serviceaccount", "default")
        wait_for(lambda: started.try_kubectl(*account).returncode == 0, "the namespace")
        started.create(*queue_objects())
        started.kubectl("create", "-f", str(ROOT / "deploy/rbac/cluster-role.yaml"))
        resources = "--resource=resourcequotas,limitranges,namespaces,nodes,pods"
        started.kubectl("create", "clusterrole", "earlier", "--verb=list", resources)
        yield started


def address_with(plane, role, folder):
    name, user = role, f"--as=system:serviceaccount:etl:{role}"
    plane.kubectl("create", "-n", "etl", "serviceaccount", name)
    binding = (f"--clusterrole={role}", f"--serviceaccount=etl:{name}")
    plane.kubectl("create", "clusterrolebinding", name, *binding)
    wait_for(lambda: not plane.try_kubectl("auth", "can-i", "list", "nodes", user).returncode, role)
    context = {
        "cluster": json.loads(plane.kubeconfig.read_text())["clusters"][0]["cluster"],
        "token": plane.kubectl("create", "-n", "etl", "token", name).strip(),
    }
    return Address(str(write_kubeconfig(folder / "kubeconfig", prod=context)), "prod")


def results(snapshot):
    others = [{"name": "volcano", "queue": "etl"}, {"name": "yunikorn"}]
    jobs = [application(), *(parse_job({"namespace": "etl", "scheduler": e}) for e in others)]
    return [size(job, Target(snapshot)) for job in jobs]


def test_the_cluster_role_reads_every_schedulers_queues(plane, tmp_path):
    address = address_with(plane, "sparkgauge", tmp_path)
    text, _ = read_as_file(address, [], "2026-01-01T00:00:00+00:00")
    assert SECRET not in text
    live = [read_snapshot(address, names, "", lambda: None) for names in ([], ["etl"])]
    for snapshot in (*live, snapshot_file.read_snapshot(text.encode())):
        found = [(e.fit.queue.name, e.fit.verdict, e.fit.executor_room) for e in results(snapshot)]
        assert found == [("batch", "refused", 2), ("etl", "fits", 2), ("root.etl", "partial", 1)]
        assert "not-modelled" not in [f.code for e in results(snapshot) for f in e.findings]


def test_without_the_rights_the_queues_are_a_note(plane, tmp_path):
    snapshot = read_snapshot(address_with(plane, "earlier", tmp_path), [], "", lambda: None)
    for result in results(snapshot):
        [note] = [each for each in result.findings if each.code == "not-modelled"]
        assert "the credentials may not list" in note.message
        assert (result.ok, result.fit.queue) == (True, None)
