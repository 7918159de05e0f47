"""Answers for a pod that found no room: on its disk, in its quota or on a node."""

import math
import re
from contextlib import suppress
from copy import deepcopy
from fractions import Fraction

from sizing.core import keys
from sizing.core.changes import combine
from sizing.core.diagnosis.answer import Answer
from sizing.core.fit.charges import pod_charge
from sizing.core.quantity import (
    CPU,
    DISK,
    GIB,
    MEMORY,
    describe_amount,
    parse_amounts,
    parse_quantity,
)
from sizing.core.reshape import executor_count_changes, scaled_executor
from sizing.core.values import Json
from sizing.core.workload import SparkRole, Workload

_FIRST_DISK = 20 * GIB
_DISK_IN_USE = re.compile(r"was using ([0-9]{1,15}(?:[KMG]i)?)\b")
_QUOTA_FIGURES = re.compile(r"requested: (\S+), used: (\S+), limited: ([\w./=,-]*\w)")


def disk(workload: Workload, role: SparkRole, text: str) -> Answer:
    title, why = (
        f"The {role.name} ran out of disk",
        "Shuffle and spill files filled its scratch space. No memory setting bounds those.",
    )
    if "EmptyDir volume" in text:
        return Answer(None, title, why, "Raise that volume's sizeLimit.")
    container = role.size.container
    now = max(container.limits.get(DISK, 0), container.requests.get(DISK, 0))
    seen = _DISK_IN_USE.search(text)
    used = parse_quantity(seen[1]) if seen else 0
    disk = describe_amount(DISK, max(2 * now or _FIRST_DISK, -(-3 * used // (2 * GIB)) * GIB))
    template = deepcopy(workload.job.role(role.name).template or {})
    name = "spark" if workload.job.operator == "stackable" else f"spark-kubernetes-{role.name}"
    main, *others = template.get("containers") or [{"name": name}]
    sides = ("requests", "limits") if DISK in container.limits else ("requests",)
    main["resources"] = combine(main.get("resources") or {}, {side: {DISK: disk} for side in sides})
    changes: Json = {role.name: {"template": {"containers": [main, *others]}}}
    return Answer(
        None,
        title,
        why,
        f"Request {disk} of {DISK}, so that it gets a node with that room.",
        changes,
    )


def missing_limit(workload: Workload, role: SparkRole, text: str) -> Answer:
    limits = {
        keys.KEYS[each.name].cpu_limit: describe_amount(CPU, each.size.container.requests[CPU])
        for each in workload.roles
        if CPU not in each.size.container.limits and "limits.cpu" in text
    }
    change = " and ".join(f"{key} to {value}" for key, value in limits.items())
    return Answer(
        None,
        "The quota demands a limit or request that a container lacks",
        "A quota on a resource refuses every pod that does not state it, and Spark sets no cpu "
        "limit by itself.",
        f"Set {change}." if limits else "State it for each sidecar and init container.",
        {"conf": limits} if limits else {},
    )


def quota(workload: Workload, role: SparkRole, text: str) -> Answer:
    title = f"The namespace's quota refused the {role.name}"
    why = "Nothing ran out inside a pod: the namespace had no room for another."
    count = _executors_that_fit(workload, text) if role.name == "executor" else None
    if not count or count >= (role.size.max_count or math.inf):
        return Answer(
            None,
            title,
            why,
            "Wait for other jobs to end, or choose the cluster here and fit the job to it.",
        )
    changes = executor_count_changes(workload.job, min(count, role.size.count), count)
    return Answer(
        None,
        title,
        why,
        f"Use at most {count} executors, as many as the quota holds with nothing else in it.",
        changes,
    )


def _executors_that_fit(workload: Workload, text: str) -> int | None:
    figures = _QUOTA_FIGURES.search(text)
    with suppress(ValueError, KeyError, ZeroDivisionError):
        if figures:
            each, _, hard = (
                parse_amounts(dict(pair.split("=") for pair in part.split(",")))
                for part in figures.groups()
            )
            others = [
                pod_charge(pods.pod.total) for pods in workload.pod_sets if pods.name != "executor"
            ]
            return max(
                min(
                    (hard[key] - sum(o.get(key, 0) for o in others)) // n for key, n in each.items()
                ),
                0,
            )
    return None


def no_node(workload: Workload, role: SparkRole, text: str) -> Answer:
    size, title = role.size, f"No node has room for the {role.name}"
    if re.search(r"Insufficient [\w.]+/gpu", text):
        why = "The nodes that it may use have too few free GPUs. No memory setting changes that."
        return Answer(None, title, why, "Ask for fewer GPUs, or wait for nodes that have them.")
    why = (
        f"It asks for {describe_amount(CPU, size.pod.requests[CPU])} cpu and "
        f"{describe_amount(MEMORY, size.pod.requests[MEMORY])} on one node, overhead included."
    )
    slots = size.task_slots or 1
    if (
        role.name == "driver"
        or slots % 2
        or size.cores % 2
        or any("/" in name for name in size.container.limits)
    ):
        return Answer(
            None,
            title,
            why,
            "Make the pod smaller, or choose the cluster here to see the largest that fits.",
        )
    counts = (keys.INSTANCES, keys.MIN_EXECUTORS, keys.INITIAL_EXECUTORS, keys.MAX_EXECUTORS)
    doubled = {
        key: str(2 * int(workload.conf[key]))
        for key in counts
        if key in workload.conf and workload.dynamic
    }
    changes = combine(
        scaled_executor(workload, Fraction(1, 2)),
        {"conf": doubled or {keys.INSTANCES: str(2 * size.count)}},
    )
    return Answer(
        None,
        title,
        why,
        "Use twice as many executors of half the size; each task keeps its memory.",
        changes,
    )
