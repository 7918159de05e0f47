"""Advice on the disk that executors write shuffle and spill files to."""

import math
from collections.abc import Iterator
from copy import deepcopy

from sizing.core import keys
from sizing.core.findings import set_key
from sizing.core.quantity import DISK, GIB, parse_quantity
from sizing.core.redaction import masked_job
from sizing.core.spark.volumes import SCRATCH_PREFIX, scratch_volumes
from sizing.core.values import Json
from sizing.core.workload import SparkRole, Workload
from sizing.eventlog import evidence
from sizing.eventlog.rules.needs import Need, Run, Says, Step, decide
from sizing.eventlog.run_job import is_on
from sizing.eventlog.wording import size

MARGIN = 1.5
# Less than this is not worth a request.
MIN_SCRATCH_GIB = 1


def scratch_steps(workload: Workload, runs: list[Run]) -> Iterator[Step]:
    if not (executor := workload.executor):
        return
    volumes = scratch_volumes(workload.conf, "executor", executor.pods.spec)
    size_keys = [
        key
        for key in workload.conf
        if key.startswith(keys.EXECUTOR.volume_prefix)
        and f".{SCRATCH_PREFIX}" in key
        and key.endswith(".options.sizeLimit")
    ]
    if len(volumes) > 1 or any(each.in_memory for each in volumes):
        return
    if size_keys:
        try:
            had = parse_quantity(workload.conf[size_keys[0]])
        except ValueError:
            return
    elif all(v.is_empty_dir and not v.size_limit for v in volumes) and (
        volumes or not is_on(workload.conf, keys.TMPFS)
    ):
        had = executor.size.container.requests.get(
            DISK, executor.size.container.limits.get(DISK, 0)
        )
    else:
        return
    had_gib = had // GIB
    if not (need := decide(had_gib, (_need(run, executor, had_gib) for run in runs))):
        return
    wanted = f"{need.amount}Gi"
    changes = (
        set_key(size_keys[0], wanted) if size_keys else _request(workload, executor, need.amount)
    )
    if changes:
        title = f"Give each executor {wanted} of scratch disk"
        yield Step("executor.scratch", title, need.evidence, need.margin, changes)


def _need(run: Run, executor: SparkRole, had_gib: int) -> Need:
    summary = run.summary
    used_bytes = summary.usage_of("executor").scratch_bytes
    seen = f"An executor wrote up to {size(used_bytes)} of shuffle and spill files."
    margin = f"{MARGIN - 1:.0%} above that"
    crowding = summary.most_executors / (executor.size.max_count or math.inf)
    if crowding > 1:
        margin += f", times {crowding:.2g} for fewer executors"
    used_gib = used_bytes * max(crowding, 1) / 2**30
    need_gib = max(math.ceil(used_gib * MARGIN), MIN_SCRATCH_GIB)
    if summary.suffered("executor", "disk"):
        seen = f"Executors ran out of disk. {seen}"
        return Need(2 * max(need_gib, had_gib), Says.MORE, seen, "Twice what it had or needed.")
    if used_gib > max(had_gib, MIN_SCRATCH_GIB):
        return Need(need_gib, Says.MORE, seen, f"{margin}.")
    # Blocks cached on disk are not in the log.
    is_sure = evidence.is_whole(summary) and used_bytes and not summary.demand.caches_on_disk
    return Need(need_gib, Says.ENOUGH if is_sure else Says.NO_LESS, seen, f"{margin}.")


def _request(workload: Workload, executor: SparkRole, size_gib: int) -> Json:
    """A merge patch has to restate every container, so there is none if one holds a secret."""
    job = workload.job
    containers = deepcopy((job.executor.template or {}).get("containers"))
    if containers != (masked_job(job).executor.template or {}).get("containers"):
        return {}
    containers = containers or [{"name": "spark-kubernetes-executor"}]
    resources = containers[0]["resources"] = containers[0].get("resources") or {}
    wanted = {DISK: f"{size_gib}Gi"}
    resources["requests"] = (resources.get("requests") or {}) | wanted
    if executor.size.container.limits.get(DISK, math.inf) < size_gib * GIB:
        resources["limits"] |= wanted
    return {"executor": {"template": {"containers": containers}}}
