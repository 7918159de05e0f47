"""Advice on the number of executors, their cores and their cpu request."""

import math
from collections.abc import Iterator

from sizing.base.wording import counted, seconds
from sizing.core.edits.reshape import executor_count_changes
from sizing.core.kube.quantity import CPU, ONE, describe_amount
from sizing.core.spark import keys
from sizing.core.spark.settings import JAVA_INT_MAX
from sizing.core.workload import RoleSize, Workload
from sizing.eventlog import evidence
from sizing.eventlog.advice.caution import Caution
from sizing.eventlog.advice.needs import Need, Run, Says, Step, decide, title_of
from sizing.eventlog.parsing.stages import SLOWDOWN_ALLOWED
from sizing.eventlog.summary import RunSummary
from sizing.eventlog.usage import size_of

CEILING_MARGIN = 1.25
CPU_MARGIN = 1.25
MIN_CORES = 2
MIN_CPU_SHARE = 0.25
MIN_TASK_MS_FOR_CPU = 60_000
IDLE_BUSY_SHARE = 0.3
MIN_IDLE_RUN_MS = 600_000


def count_steps(workload: Workload, runs: list[Run], caution: Caution) -> Iterator[Step]:
    pods, summaries = size_of(workload, "executor"), _calm(runs)
    if not (pods and pods.task_slots and summaries):
        return
    worst = max(summaries, key=lambda run: run.demand.task_slots)
    slots = worst.demand.task_slots + worst.demand.task_slots // 10
    seen = (
        f"With {counted(worst.demand.task_slots, 'task slot')}, the stages would have taken at "
        f"most {SLOWDOWN_ALLOWED:.0%} longer. On average {_busy_share(worst):.0%} of the slots "
        "were busy."
    )
    # Fewer executors would each hold more of a cache, and write more of a shuffle.
    floor = max(run.most_executors if _caches(run) else 1 for run in summaries)
    least = caution.least(pods.max_count or JAVA_INT_MAX, _most_executors)
    if workload.dynamic:
        need = max(math.ceil(worst.demand.task_slots * CEILING_MARGIN / pods.task_slots), floor)
        if (ceiling := max(need, least)) < (pods.max_count or JAVA_INT_MAX):
            changes = executor_count_changes(workload.job, min(pods.count, ceiling), ceiling)
            what, before = "the ceiling of dynamic allocation", str(pods.max_count or "none")
            title = title_of(what, before, counted(ceiling, "executor"), is_cut=True)
            margin = f"{CEILING_MARGIN - 1:.0%} more slots, in whole executors."
            yield Step("executor.count", title, seen, margin + caution.note(need, least), changes)
        return
    need = max(math.ceil(slots / pods.task_slots), floor)
    if (count := max(need, least)) < pods.count:
        title = title_of("the number of executors", str(pods.count), str(count), is_cut=True)
        margin = "One more slot for every ten, in whole executors." + caution.note(need, least)
        yield Step(
            "executor.count", title, seen, margin, executor_count_changes(workload.job, count)
        )


def _most_executors(run: Run) -> int:
    return run.summary.most_executors


def _cores(run: Run) -> int:
    return pods.cores if (pods := size_of(run.workload, "executor")) else 0


def _request_millis(run: Run) -> int:
    return pods.container.requests[CPU] if (pods := size_of(run.workload, "executor")) else 0


def idle_steps(workload: Workload, runs: list[Run], caution: Caution) -> Iterator[Step]:
    pods, summaries = size_of(workload, "executor"), _calm(runs)
    if not (pods and summaries) or caution.is_limiting or any(map(_caches, summaries)):
        return
    busiest = max(summaries, key=_busy_share)
    if _busy_share(busiest) >= IDLE_BUSY_SHARE or busiest.duration_ms < MIN_IDLE_RUN_MS:
        return
    seen = (
        f"Over {seconds(busiest.duration_ms)}, {_busy_share(busiest):.0%} of the slots were busy."
    )
    margin = "It starts with as many executors as before, and may grow back."
    settings = {keys.MIN_EXECUTORS: "1"}
    if not workload.dynamic and pods.count > 2:
        settings |= {keys.DYNAMIC: "true", keys.SHUFFLE_TRACKING: "true"}
        settings |= dict.fromkeys((keys.MAX_EXECUTORS, keys.INITIAL_EXECUTORS), str(pods.count))
    elif workload.dynamic and int(workload.conf.get(keys.MIN_EXECUTORS, 0)) > 1:
        settings[keys.INITIAL_EXECUTORS] = str(pods.count)
    else:
        return
    title = "Let dynamic allocation give back all idle executors but one"
    yield Step("executor.allocation", title, seen, margin, {"conf": settings})


def core_steps(workload: Workload, runs: list[Run], caution: Caution) -> Iterator[Step]:
    """Only a lone executor loses cores; otherwise there are fewer executors."""
    pods, summaries = size_of(workload, "executor"), _calm(runs)
    if not (pods and pods.task_slots and pods.max_count == 1 and summaries):
        return
    slots = max(run.demand.task_slots for run in summaries)
    need = max(math.ceil((slots + slots // 10) * pods.cores / pods.task_slots), MIN_CORES)
    least = caution.least(pods.cores, _cores)
    if (cores := max(need, least)) < pods.cores:
        of = keys.EXECUTOR
        settings = {of.cores: str(cores)}
        if of.cpu_request in workload.conf:
            request_millis = math.ceil(pods.container.requests[CPU] * cores / pods.cores)
            settings[of.cpu_request] = describe_amount(CPU, request_millis)
        yield Step(
            "executor.cores",
            title_of("the executor's cores", str(pods.cores), str(cores), is_cut=True),
            f"With {counted(slots, 'task slot')}, the stages would have taken at most "
            f"{SLOWDOWN_ALLOWED:.0%} longer.",
            f"One more slot for every ten, and at least {MIN_CORES} cores."
            + caution.note(need, least),
            {"conf": settings},
        )


def cpu_steps(workload: Workload, runs: list[Run], caution: Caution) -> Iterator[Step]:
    if not (pods := size_of(workload, "executor")):
        return
    request_millis = pods.container.requests[CPU]
    needs = (
        _cpu_need(run.summary, run.workload.executor.size, pods)
        for run in runs
        if run.workload.executor and run.summary.tasks.run_ms >= MIN_TASK_MS_FOR_CPU
    )
    if not (need := caution.limit(decide(request_millis, needs), request_millis, _request_millis)):
        return
    of, wanted = keys.EXECUTOR, describe_amount(CPU, need.amount)
    settings = {of.cpu_request: wanted}
    if of.cores in workload.conf and of.cores not in workload.job.conf:
        settings[of.cores] = str(pods.cores)  # They were derived from the request.
    before, is_cut = describe_amount(CPU, request_millis), need.amount < request_millis
    title = title_of("the executor's cpu request", before, wanted, is_cut=is_cut)
    yield Step("executor.cpu_request", title, need.evidence, need.margin, {"conf": settings})


def _cpu_need(run: RunSummary, then: RoleSize, pods: RoleSize) -> Need:
    most_millis = min(pods.cores * ONE, pods.container.limits.get(CPU, pods.cores * ONE))
    used_millis = min(run.demand.slot_cpu_millis * (pods.task_slots or 1), most_millis)
    seen = f"In the busiest stage, a full executor's tasks use {used_millis / ONE:.2f} cpu."
    if used_millis > pods.container.requests[CPU] * CPU_MARGIN:
        need_millis = min(math.ceil(used_millis / 100) * 100, most_millis)
        return Need(need_millis, Says.MORE, seen, "None: the rest depends on an idle node.")
    need_millis = (
        math.ceil(max(used_millis * CPU_MARGIN, pods.cores * ONE * MIN_CPU_SHARE) / 100) * 100
    )
    margin = f"{CPU_MARGIN - 1:.0%} above that, and at least {MIN_CPU_SHARE:.0%} of the cores."
    # A task that waits for a core looks idle. Only a request that it did not use up rules that out.
    used_then_millis = run.demand.slot_cpu_millis * (then.task_slots or 1)
    had_enough = 0 < used_then_millis * CPU_MARGIN <= then.container.requests[CPU]
    had_enough &= run.cluster_manager == "kubernetes"
    is_sure = evidence.is_whole(run) and had_enough and not _has_unseen_cpu(run)
    return Need(need_millis, Says.ENOUGH if is_sure else Says.NO_LESS, seen, margin)


def _has_unseen_cpu(run: RunSummary) -> bool:
    """Spark logs the cpu time of the JVM's task threads only."""
    if not evidence.has_process_tree(run, "executor"):
        return run.job.language != "jvm"
    return any(
        run.peak_bytes("executor", f"ProcessTree{kind}RSSMemory") for kind in ("Python", "Other")
    )


def _calm(runs: list[Run]) -> list[RunSummary]:
    """The runs that count, or none if they give no ground for fewer slots."""
    summaries = [run.summary for run in runs if run.summary.task_role == "executor"]
    is_troubled = any(run.troubles or evidence.has_spilled_heavily(run) for run in summaries)
    has_profiles = any(e.resource_profile for run in summaries for e in run.executors.values())
    is_sure = any(evidence.is_whole(run) and run.demand.task_slots for run in summaries)
    return summaries if is_sure and not (is_troubled or has_profiles) else []


def _caches(run: RunSummary) -> bool:
    return run.demand.caches_in_memory or run.demand.caches_on_disk


def _busy_share(run: RunSummary) -> float:
    offered = sum(each.task_slots for each in run.timeline)
    return sum(each.busy_slots for each in run.timeline) / offered if offered else 1
