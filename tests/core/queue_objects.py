"""The objects of Kueue, Volcano and YuniKorn, and jobs in their queues."""

import json

import yaml

from sizing.core.size import size
from tests.core.helpers import as_json, target_of
from tests.formats.helpers import job_in

LABEL = "kueue.x-k8s.io/queue-name"


def _kueue(kind, name, spec, version="v1beta2", **more):
    header = {"apiVersion": f"kueue.x-k8s.io/{version}", "kind": kind}
    return header | {"metadata": {"name": name}, "spec": spec} | more


def flavor(name, **spec):
    return _kueue("ResourceFlavor", name, spec)


def local_queue(name="spark", queue="batch", namespace="etl"):
    made = _kueue("LocalQueue", name, {"clusterQueue": queue})
    made["metadata"]["namespace"] = namespace
    return made


def _groups(flavors):
    """By flavor and resource, a nominal quota or the whole entry."""
    listed = [
        {
            "name": name,
            "resources": [
                {"name": key} | (each if isinstance(each, dict) else {"nominalQuota": each})
                for key, each in quotas.items()
            ],
        }
        for name, quotas in flavors.items()
    ]
    return [{"coveredResources": list(next(iter(flavors.values()))), "flavors": listed}]


def cluster_queue(flavors, name="batch", used=None, version="v1beta2", **spec):
    reserved = [
        {"name": of, "resources": [{"name": key, "total": n} for key, n in amounts.items()]}
        for of, amounts in (used or {}).items()
    ]
    spec = {"namespaceSelector": {}, "resourceGroups": _groups(flavors)} | spec
    return _kueue("ClusterQueue", name, spec, version, status={"flavorsReservation": reserved})


def cohort(name, parent=None):
    return _kueue("Cohort", name, {"parentName": parent} if parent else {})


def kueue(cpu=8, memory="64Gi", used=None, **spec):
    """One queue with one flavor, which etl reaches as `spark`."""
    quotas = {"any": {"cpu": cpu, "memory": memory}}
    queue = cluster_queue(quotas, used=used and {"any": used}, **spec)
    return [flavor("any"), local_queue(), queue]


def volcano_queue(name="etl", allocated=None, state="Open", **spec):
    header = {"apiVersion": "scheduling.volcano.sh/v1beta1", "kind": "Queue"}
    status = {"state": state, "allocated": allocated or {}}
    return header | {"metadata": {"name": name}, "spec": spec, "status": status}


def yunikorn(*queues, rules=None, acl="*", **root):
    partition = {"name": "default", "placementrules": rules}
    partition["queues"] = [{"name": "root", "submitacl": acl, "queues": list(queues)} | root]
    metadata = {"name": "yunikorn-configs", "namespace": "yunikorn"}
    data = {"queues.yaml": yaml.safe_dump({"partitions": [partition]})}
    return {"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": data}


def application(queue="spark", namespace="etl", driver=None, executor=None, **spec):
    """Kueue charges it 1 cpu and 1Gi for the driver, and 2 cpu and 4Gi for each of 3 executors."""
    spec = {"type": "Scala", "mode": "cluster", "sparkVersion": "3.5.5", "image": "spark"} | spec
    spec["mainApplicationFile"] = "local:///job.jar"
    spec["driver"] = {"coreRequest": "1", "memory": "1g"} | (driver or {})
    spec["executor"] = {"cores": 2, "coreRequest": "2", "memory": "4g", "instances": 3}
    spec["executor"] = {k: v for k, v in (spec["executor"] | (executor or {})).items() if v}
    metadata = {"name": "job", "namespace": namespace, "labels": {LABEL: queue} if queue else {}}
    header = {"apiVersion": "sparkoperator.k8s.io/v1beta2", "kind": "SparkApplication"}
    return job_in(json.dumps(header | {"metadata": metadata, "spec": spec}))


def judged(job, objects, **options):
    return as_json(size(job, target_of(objects, **options) if objects else None))


def many_queues(count=500, namespace="etl"):
    """Kueue's queues in three levels of cohorts, with three flavors. `namespace` has `spark`."""
    names = ("spot", "on-demand", "reserved")
    quota = {"cpu": {"nominalQuota": 64, "lendingLimit": 48}, "memory": "512Gi"}
    objects = [*map(flavor, names), local_queue("spark", "queue-0", namespace)]
    objects += [cohort(f"unit-{n}", "company") for n in range(5)]
    objects += [cohort(f"team-{n}", f"unit-{n % 5}") for n in range(50)]
    for n in range(count):
        used = {name: {"cpu": n % 80, "memory": f"{n % 600}Gi"} for name in names}
        flavors = dict.fromkeys(names, quota)
        objects.append(cluster_queue(flavors, f"queue-{n}", used, cohortName=f"team-{n % 50}"))
        objects.append(local_queue("spark", f"queue-{n}", f"team-{n}"))
    return objects
