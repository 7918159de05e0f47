"""From a plan's jobs and settings to its result."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Literal

from msgspec.structs import replace

from sizing.checking.reports.wording import cores, gibibytes
from sizing.core.cost import Prices
from sizing.core.findings import Refusal
from sizing.core.fit.needed_quota import quota_manifest
from sizing.core.fit.snapshot import ANY_NAMESPACE, PODS, Namespace, Quota, Snapshot
from sizing.core.fit.target import Target
from sizing.core.job import Job
from sizing.core.names import namespace_of
from sizing.core.quantity import MIB, format_amounts, is_bytes, parse_quantity
from sizing.core.size import size
from sizing.core.values import InvalidInput, quoted
from sizing.formats.yamltext import render
from sizing.planning.headroom import with_headroom
from sizing.planning.hours import WEEKS_A_MONTH, mean_hours_a_week
from sizing.planning.loads import Load, load_of
from sizing.planning.node_choices import node_choices
from sizing.planning.outcome import ItemOutcome, PlanResult
from sizing.planning.schedules import DAY_MINUTES, DAY_NAMES, clock, shifted_schedule
from sizing.planning.settings import MAX_RUNS, PlannedJob, PlanSettings
from sizing.planning.week import Week
from sizing.planning.year import Year

_LEFT_OUT = f"Left out: the schedules before it have over {MAX_RUNS:,} runs to lay out."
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
    now: datetime,
) -> PlanResult:
    """The plan is taken to be all that runs in its namespace."""
    name, namespace = _namespace(settings, cluster)
    known = cluster.snapshot if cluster and cluster.snapshot else Snapshot()
    alone = replace(
        known,
        namespaces={ANY_NAMESPACE: namespace or Namespace()},
        covers_unlisted=True,
        nodes=None,
    )
    target, quotas = Target(alone, "empty"), (namespace.quotas if namespace else ()) or (_NO_QUOTA,)
    prices = settings.prices or (cluster.prices if cluster else None)
    year = Year(now, settings.time_zone)
    loads, by_profile = [], {}
    for item in items:
        if year.runs_laid_out > MAX_RUNS:
            by_profile[item.profile] = ItemOutcome(item.profile, item.key, problem=_LEFT_OUT)
            continue
        try:
            loads.append(load_of(item, year.timing_of(item), quotas, target, settings.at_maximum))
        except (Refusal, InvalidInput) as error:
            by_profile[item.profile] = ItemOutcome(item.profile, item.key, problem=str(error))
    week = Week(loads, quotas, year)
    for load in week.loads:
        notes = list(_notes(load, name, settings.at_maximum))
        by_profile[load.item.profile] = _item_outcome(load, target, prices, notes)
    outcomes = [by_profile[item.profile] for item in items]
    needed = (with_headroom(each, week.year_peaks, settings.headroom_percent) for each in quotas)
    verdict, summary = _verdict(week, outcomes, namespace is not None)
    return PlanResult(
        verdict=verdict,
        summary=summary,
        busiest_monday=week.monday,
        demand=list(week.rows()),
        overflow_spans=week.overflow_spans,
        overflows=week.overflows(),
        deadlock=week.deadlock(),
        stagger=week.stagger(),
        items=outcomes,
        prices=prices,
        cost_month=round(sum(each.cost_month or 0 for each in outcomes), 2) if prices else None,
        nodes=node_choices(week.loads, settings, known, prices),
        quota=render.dump(*(quota_manifest(each, name) for each in needed)),
    )


def _namespace(
    settings: PlanSettings, cluster: Target | None
) -> tuple[str | None, Namespace | None]:
    name, found = (cluster or Target(None)).namespace_for(Job(namespace=settings.namespace))
    if quota := typed_quota(settings):
        return name, Namespace((quota,), found.limits if found else ())
    return name, found


def _notes(load: Load, namespace: str | None, at_maximum: bool) -> Iterator[str]:
    item, executor = load.item, load.workload.executor
    if item.schedule and not load.is_scheduled:
        yield "With no duration, it counts as always running."
    if at_maximum and executor and executor.size.max_count is None:
        yield "Its dynamic allocation has no ceiling, so it counts as at its start."
    own = namespace_of(item.job)
    if own and namespace and own != namespace:
        yield f"It counts as if it ran in {namespace}, though its namespace is {own}."


def _item_outcome(
    load: Load, target: Target, prices: Prices | None, notes: list[str]
) -> ItemOutcome:
    item, hours = load.item, mean_hours_a_week(load.item)
    findings = size(item.job, target, load.workload).findings
    errors = (each.message for each in findings if each.severity == "error")
    shifted = None
    if item.schedule and load.is_scheduled and item.shift_minutes:
        shifted = shifted_schedule(item.schedule, item.shift_minutes)
    cost_month = prices.per_hour(load.requests) * hours * WEEKS_A_MONTH if prices else None
    return ItemOutcome(
        profile=item.profile,
        key=item.key,
        requests=format_amounts(load.requests),
        is_scheduled=load.is_scheduled,
        duration_minutes=item.duration_minutes,
        shifted_schedule=shifted,
        spans=load.timetable.spans,
        hours_a_week=round(hours, 2),
        cost_month=cost_month and round(cost_month, 2),
        problem=next(errors, None),
        notes=notes,
    )


def _verdict(
    week: Week, outcomes: list[ItemOutcome], is_known: bool
) -> tuple[Literal["fits", "partial", "refused", "unknown"], str]:
    if any(each.problem == _LEFT_OUT for each in outcomes):
        return "unknown", "Too many runs: clear the most frequent jobs' durations, or split it."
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
    day = DAY_NAMES[minute // DAY_MINUTES]
    if week.monday:
        day += f" {week.monday + timedelta(minutes=minute):%d %b %Y}"
    when = f"{day} {clock(minute)}"
    peak, hard = (_rounded(key[1], amount) for amount in (week.peaks[key], week.hard[key]))
    has_several = len({quota for quota, _ in week.hard}) > 1
    what = f"{key[1]} of quota {quoted(key[0])}" if has_several else key[1]
    if week.exceeded:
        peaks = f"it peaks at {peak} on {when}"
        return "partial", f"{what} overflows: {peaks}, and the quota is {hard}."
    return "fits", f"All of it fits. {what} binds first: {peak} of {hard} on {when}."


def _rounded(key: str, amount: int) -> str:
    return gibibytes(amount) if is_bytes(key) else cores(amount)
