"""Amazon EMR on EKS, which starts each job from a job submitter pod."""

from collections.abc import Iterator

from sizing.core.findings import Code, Finding, finding
from sizing.core.job import Job, Submit
from sizing.core.kube.pod import PodContainer, build_pod
from sizing.core.kube.quantity import CPU, MEMORY
from sizing.core.kube.requirements import Requirements
from sizing.core.spark.settings import parse_cpu_millis
from sizing.core.spark.template import parse_pod_memory, read_template
from sizing.core.workload import PodSet, Workload

# AWS documents the size of the submitter's sidecar, but not that of its own container.
_ASSUMED_CPU, _ASSUMED_MEMORY = "500m", "512Mi"


def submitter_pod(job: Job, defaults: Requirements) -> PodSet:
    wish = job.submit or Submit()
    memory = parse_pod_memory("submit", "pod_memory", wish.pod_memory or _ASSUMED_MEMORY)
    cpu = parse_cpu_millis("submit.cpu_request", wish.cpu_request or _ASSUMED_CPU)
    limits = {MEMORY: memory}
    if wish.cpu_limit:
        limits[CPU] = parse_cpu_millis("submit.cpu_limit", wish.cpu_limit)
    spec = read_template(wish.template, "submit.template")
    runner = PodContainer("job-runner", "main", Requirements({CPU: cpu, MEMORY: memory}, limits))
    return PodSet("submit", spec, build_pod(spec, defaults, runner))


def own_objects(workload: Workload) -> dict[str, int]:
    """Count the submitter's Job, and the ConfigMaps of spark-defaults, templates and logging."""
    return {"jobs.batch": 1, "configmaps": 3}


def findings(workload: Workload) -> Iterator[Finding]:
    yield finding(
        Code.NOT_MODELLED,
        "EMR's job submitter pod and logging sidecars are counted, with the requests that AWS "
        f"documents. Assumed: the submitter's own container takes {_ASSUMED_CPU} cpu and "
        f"{_ASSUMED_MEMORY}, each memory limit is its request, and the release sizes pods as "
        "Apache Spark does.",
        "Compare one real run's pods with these figures.",
    )
