"""Small Kubernetes objects and manifests for tests of the server."""


def quota(namespace, hard, used=None, name="compute"):
    metadata = {"name": name, "namespace": namespace}
    body = {
        "apiVersion": "v1",
        "kind": "ResourceQuota",
        "metadata": metadata,
        "spec": {"hard": hard},
    }
    return body | ({"status": {"hard": hard, "used": used}} if used else {})


def namespace(name, **labels):
    return {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name, "labels": labels}}


def node(name, cpu="16", memory="64Gi"):
    room = {"cpu": cpu, "memory": memory, "pods": "110"}
    status = {"allocatable": room, "capacity": room}
    return {"apiVersion": "v1", "kind": "Node", "metadata": {"name": name}, "status": status}


def pod(name, namespace, node_name=None, memory="1Gi", labels=None):
    container = {
        "name": "main",
        "image": "none",
        "args": ["--password", "hunter2"],
        "env": [{"name": "TOKEN", "value": "hunter2"}],
        "resources": {"requests": {"cpu": "1", "memory": memory}},
    }
    metadata = {"name": name, "namespace": namespace, "labels": labels or {}}
    spec = {"containers": [container], "nodeName": node_name}
    return {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec}


def manifest(name="etl", memory="4g", instances=2, namespace="analytics", conf=""):
    """Its driver's pod is 1433Mi and, with a heap of 4g, an executor's is 5734Mi."""
    return f"""\
# Owned by the data team.
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata:
  name: {name}
  namespace: {namespace}
spec:
  type: Python
  mode: cluster
  sparkVersion: 3.5.5
  image: spark:3.5.5
  mainApplicationFile: local:///jobs/{name}.py
  sparkConf: {{{conf}}}
  driver:
    memory: 1g
  executor:
    instances: {instances}
    cores: 2
    memory: "{memory}"  # tuned in March
"""
