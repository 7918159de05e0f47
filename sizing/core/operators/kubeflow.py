"""The Kubeflow operator: its objects, the SparkConnect server, and the keys it rejects."""

import re
from collections.abc import Iterator

from sizing.core import keys
from sizing.core.findings import Code, Finding, finding
from sizing.core.job import Server
from sizing.core.pod import build_pod
from sizing.core.quantity import MEMORY, MIB, describe_amount
from sizing.core.requirements import Requirements
from sizing.core.spark.memory import read_heap_mib
from sizing.core.spark.settings import Settings
from sizing.core.template import read_template
from sizing.core.workload import PodSet, Workload

_REJECTED_KEY = re.compile(
    r"spark\.(master|kubernetes\.(driver\.master|((driver|executor)\.)?container\.image"
    r"|authenticate\.((driver|executor)\.serviceAccountName"
    r"|((driver|executor)\.)?oauthToken(File)?)))"
)


def rejects_key(key: str) -> bool:
    """Whether the operator, since 2.5.2, refuses the key in sparkConf."""
    return _REJECTED_KEY.fullmatch(key) is not None


def server_pod(server: Server, defaults: Requirements) -> PodSet:
    spec = read_template(server.template, "server.template")
    return PodSet("server", spec, build_pod(spec, defaults))


def own_objects(workload: Workload) -> dict[str, int]:
    if workload.job.server:
        return {"services": 1, "configmaps": 1, "sparkconnects.sparkoperator.k8s.io": 1}
    # The second Service is the UI's.
    return {"services": 1, "sparkapplications.sparkoperator.k8s.io": 1}


def findings(workload: Workload) -> Iterator[Finding]:
    job = workload.job
    if job.server:
        yield from _server_below_heap(workload)
        return
    for key in job.declared.untyped_keys:
        if (key in job.conf or key in keys.TWINS.values()) and rejects_key(key):
            yield finding(
                Code.OPERATOR_REJECTS_SETTING,
                f"The Kubeflow operator rejects {key} in sparkConf from version 2.5.2.",
                "Use the manifest's own field for it, or remove it.",
                key,
            )


def _server_below_heap(workload: Workload) -> Iterator[Finding]:
    limit = workload.operator_pods[0].pod.containers[0].resources.limits.get(MEMORY)
    heap_mib = read_heap_mib(Settings(workload.conf, workload.rules), "driver")
    if keys.DRIVER.heap in workload.conf and limit is not None and limit <= heap_mib * MIB:
        yield finding(
            Code.POD_SMALLER_THAN_DECLARED,
            f"The server declares a heap of {heap_mib} MiB, but its pod is sized by its template "
            f"alone, whose memory limit is {describe_amount(MEMORY, limit)}.",
            "Raise the memory in server.template above the heap, with room for overhead.",
            keys.DRIVER.heap,
        )
