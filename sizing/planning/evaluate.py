"""From a plan's jobs and settings to its result."""

import re
from datetime import datetime
from typing import Literal

from msgspec.structs import replace

from sizing.checking.reports.wording import cores, gibibytes
from sizing.core.cost import Prices
from sizing.core.findings import Refusal
from sizing.core.fit.needed_quota import quota_manifest
from sizing.core.fit.snapshot import ANY_NAMESPACE, PODS, Namespace, Quota, Snapshot
from sizing.core.fit.target import Target
from sizing.core.job import Job
from sizing.core.quantity import (
    CPU,
    GIB,
    MEMORY,
    MIB,
    ONE,
    format_amounts,
    is_bytes,
    parse_quantity,
)
from sizing.core.size import size
from sizing.core.values import InvalidInput, quoted
from sizing.formats.yamltext import render
from sizing.planning import node_shapes
from sizing.planning.loads import Load, load_of
from sizing.planning.node_ranking import NodeChoice, Pods, rank_nodes
from sizing.planning.outcome import ItemOutcome, PlanResult
from sizing.planning.schedules import (
    DAY_MINUTES,
    DAY_NAMES,
    clock,
    mean_starts_a_week,
    shifted_schedule,
    week_start,
)
from sizing.planning.settings import PlannedJob, PlanSettings
from sizing.planning.timetable import Timetables, by_minute
from sizing.planning.week import Week

WEEKS_A_MONTH = 365.25 / 12 / 7

_NO_QUOTA = Quota(
    "", dict.fromkeys(("requests.cpu", "requests.memory", "requests.nvidia.com/gpu", PODS), 0)
)
_QUOTA_KEY = re.compile(
    r"((requests|limits)\.)?(cpu|memory|ephemeral-storage)|requests\.storage"
    r"|pods|services|configmaps|secrets|persistentvolumeclaims|[\w.-]+/[\w.-]+",
    re.ASCII,
)


def typed_quota(settings: PlanSettings) -> Quota | None:
    hard = {}
    for key, text in settings.quota.items():
        if not _QUOTA_KEY.fullmatch(key):
            raise InvalidInput(
                "quota", f"{quoted(key)} is not a quota's key, such as requests.memory."
            )
        try:
            hard[key] = parse_quantity(text)
        except ValueError:
            hard[key] = -1
        if hard[key] < 0 or (is_bytes(key) and 0 < hard[key] < MIB):
            example = "256Gi" if is_bytes(key) else "64"
            raise InvalidInput(
                f"quota.{key}", f"{quoted(text)} is not a quantity such as {example}."
            )
    return Quota("spark", hard) if hard else None


def evaluate(
    items: list[PlannedJob],
    settings: PlanSettings,
    cluster: Target | None,
    prices: Prices | None,
    now: datetime,
) -> PlanResult:
    """The plan is taken to be all that runs in its namespace."""
    namespace = _namespace(settings, cluster)
    known = cluster.snapshot if cluster and cluster.snapshot else Snapshot()
    alone = replace(
        known,
        namespaces={ANY_NAMESPACE: namespace or Namespace()},
        covers_unlisted=True,
        nodes=None,
    )
    target, quotas = Target(alone, "empty"), (namespace.quotas if namespace else ()) or (_NO_QUOTA,)
    timetables, prices = Timetables(week_start(now, settings.time_zone)), settings.prices or prices
    loads, outcomes = [], []
    for item in items:
        try:
            loads.append(load_of(item, timetables.of(item), quotas, target, settings.at_maximum))
            outcomes.append(_item_outcome(loads[-1], target, prices))
        except (Refusal, InvalidInput) as error:
            outcomes.append(ItemOutcome(item.profile, item.key, problem=str(error)))
    week = Week(loads, quotas)
    verdict, summary = _verdict(week, outcomes, namespace is not None)
    return PlanResult(
        verdict=verdict,
        summary=summary,
        demand=list(week.rows()),
        overflows=week.overflows(),
        deadlock=week.deadlock(),
        stagger=week.stagger(),
        items=outcomes,
        prices=prices,
        cost_month=round(sum(each.cost_month or 0 for each in outcomes), 2) if prices else None,
        nodes=_node_choices(loads, settings, known, prices),
        quota=render.dump(
            *(quota_manifest(_with_headroom(q, week, settings), settings.namespace) for q in quotas)
        ),
    )


def _namespace(settings: PlanSettings, cluster: Target | None) -> Namespace | None:
    found = cluster.namespace_for(Job(namespace=settings.namespace))[1] if cluster else None
    if quota := typed_quota(settings):
        return Namespace((quota,), found.limits if found else ())
    return found


def _item_outcome(load: Load, target: Target, prices: Prices | None) -> ItemOutcome:
    item, hours = load.item, _mean_hours_a_week(load)
    requests, findings = load.requests, size(item.job, target, load.workload).findings
    errors = (each.message for each in findings if each.severity == "error")
    is_shifted = load.is_scheduled and item.shift_minutes
    return ItemOutcome(
        profile=item.profile,
        key=item.key,
        requests=format_amounts(requests),
        is_scheduled=load.is_scheduled,
        duration_minutes=item.duration_minutes,
        shifted_schedule=shifted_schedule(item.schedule or "", item.shift_minutes)
        if is_shifted
        else None,
        spans=load.timetable.spans,
        hours_a_week=round(hours, 2),
        cost_month=round(prices.per_hour(requests) * hours * WEEKS_A_MONTH, 2) if prices else None,
        problem=next(errors, None),
    )


def _mean_hours_a_week(load: Load) -> float:
    """Not those of the week shown, which has a monthly job in it."""
    runs, schedule = load.timetable.runs, load.item.schedule
    starts = mean_starts_a_week(schedule) if schedule and load.is_scheduled else 1
    return starts * sum(end - start for start, end in runs) / (len(runs) or 1) / 60


def _verdict(
    week: Week, outcomes: list[ItemOutcome], is_known: bool
) -> tuple[Literal["fits", "partial", "refused", "unknown"], str]:
    if stuck := [each.key for each in outcomes if each.problem]:
        others = f" and {len(stuck) - 1} more" if len(stuck) > 1 else ""
        return "refused", f"{stuck[0]}{others} would not start whole even alone."
    if not outcomes:
        return "unknown", "The plan has no jobs yet."
    if not is_known:
        return (
            "unknown",
            "No quota is known: choose a namespace that a snapshot covers, or type one in.",
        )
    if not week.hard:
        return "fits", "No quota limits these jobs."
    key = week.keys[0]
    minute = week.demand[key].index(week.peaks[key])
    when = f"{DAY_NAMES[minute // DAY_MINUTES]} {clock(minute)}"
    peak, hard = (_rounded(key[1], amount) for amount in (week.peaks[key], week.hard[key]))
    if week.exceeded:
        return (
            "partial",
            f"{key[1]} overflows: it peaks at {peak} on {when}, and the quota is {hard}.",
        )
    return "fits", f"All of it fits. {key[1]} binds first: {peak} of {hard} on {when}."


def _rounded(key: str, amount: int) -> str:
    return gibibytes(amount) if is_bytes(key) else cores(amount)


def _with_headroom(quota: Quota, week: Week, settings: PlanSettings) -> Quota:
    """Keys that the plan does not charge keep their limits."""
    hard = dict(quota.hard) if quota.name else {}
    for key in quota.hard:
        if peak := week.peaks.get((quota.name, key)):
            unit = GIB if is_bytes(key) else ONE
            hard[key] = -(-peak * (100 + settings.headroom_percent) // (100 * unit)) * unit
    return replace(quota, name=quota.name or "spark", hard=hard)


def _node_choices(
    loads: list[Load], settings: PlanSettings, snapshot: Snapshot, prices: Prices | None
) -> list[NodeChoice]:
    if not loads:
        return []
    resources = {
        name for load in loads for name in load.requests if name in (CPU, MEMORY) or "/" in name
    }
    weeks = (by_minute((e.timetable, e.requests.get(name, 0)) for e in loads) for name in resources)
    moments = [_pods_at(loads, minute) for minute in {week.index(max(week)) for week in weeks}]
    shapes = [*map(node_shapes.typed_shape, settings.nodes), *node_shapes.cloud_shapes()]
    shapes += node_shapes.cluster_shapes(snapshot.nodes) if snapshot.nodes else ()
    return rank_nodes(shapes, moments, prices)


def _pods_at(loads: list[Load], minute: int) -> Pods:
    counts: dict[tuple[tuple[str, int], ...], int] = {}
    for load in loads:
        for pods in load.pods if (copies := load.timetable.runs_at(minute)) else ():
            shape = tuple(sorted(pods.pod.total.requests.items()))
            counts[shape] = counts.get(shape, 0) + pods.count * copies
    return [(dict(shape), count) for shape, count in counts.items()]
