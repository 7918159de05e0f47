"""Builders of the Kubernetes objects in a snapshot."""


def quota(hard, used=None, name="compute", namespace="etl", **spec):
    status = {"hard": hard, "used": used} if used else None
    metadata = {"name": name, "namespace": namespace}
    spec = {"hard": hard, **spec}
    return {"kind": "ResourceQuota", "metadata": metadata, "spec": spec, "status": status}


def limit_range(kind="Container", **item):
    metadata = {"name": "bounds", "namespace": "etl"}
    return {"kind": "LimitRange", "metadata": metadata, "spec": {"limits": [{"type": kind} | item]}}


def node(name, cpu, memory, labels=None, extra=None, **spec):
    status = {"allocatable": {"cpu": cpu, "memory": memory, **(extra or {})}}
    metadata = {"name": name, "labels": labels}
    return {"kind": "Node", "metadata": metadata, "spec": spec, "status": status}


def pod(node_name, cpu, memory, labels=None, owner="ReplicaSet", phase="Running"):
    container = {"name": "main", "resources": {"requests": {"cpu": cpu, "memory": memory}}}
    return {
        "kind": "Pod",
        "metadata": {"namespace": "etl", "labels": labels, "ownerReferences": [{"kind": owner}]},
        "spec": {"nodeName": node_name, "containers": [container]},
        "status": {"phase": phase},
    }


def job(instances=4, conf=None, executor=None, **fields):
    """A driver of 1 cpu and 2Gi, and executors of 2 cpus and 8Gi."""
    wanted = {"pod_memory": "8Gi", "cpu_request": "2", "instances": instances}
    return {
        "name": "etl",
        "namespace": "etl",
        "spark_version": "3.5",
        "conf": conf or {},
        "driver": {"pod_memory": "2Gi"},
        "executor": wanted | (executor or {}),
    } | fields
