"""Saving plans, and gathering what their results are made from."""

from typing import Annotated

import msgspec
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from msgspec import UNSET, Meta, UnsetType

from sizing.core.changes import merge_patch
from sizing.core.values import InvalidInput, Json, Value, convert, not_blank
from sizing.models import Actor, Plan, PlanItem, Role
from sizing.planning.evaluate import evaluate, typed_quota
from sizing.planning.node_shapes import typed_shape
from sizing.planning.outcome import PlanResult
from sizing.planning.schedules import WEEK_MINUTES, zone_named
from sizing.planning.settings import MAX_ITEMS, PlannedJob, PlanSettings
from sizing.services import snapshots
from sizing.services.access import one, record, team_to_write
from sizing.services.errors import conflict


class Item(Value, frozen=True):
    """`shift_minutes` starts it that much later than its schedule says."""

    profile: Annotated[int, Meta(ge=1, le=2**62)]
    count: Annotated[int, Meta(ge=1, le=10_000)] = 1
    shift_minutes: Annotated[int, Meta(ge=-WEEK_MINUTES, le=WEEK_MINUTES)] = 0


class PlanTarget(Value, frozen=True):
    """A cluster's namespace, or a `quota` typed in as a ResourceQuota's `hard`, which wins."""

    cluster: str | None = None
    namespace: str | None = None
    quota: dict[str, str | int | float] = {}


class PlanFields(Value, frozen=True):
    """What is left out stays as it is. `settings` is a merge patch on the plan's."""

    name: Annotated[str, not_blank(200)] | UnsetType = UNSET
    team: str | None = None
    revision: int | None = None
    items: Annotated[list[Item], Meta(max_length=MAX_ITEMS)] | UnsetType = UNSET
    target: PlanTarget | UnsetType | None = UNSET
    settings: Json = {}


def visible_to(actor: Actor) -> QuerySet[Plan]:
    return Plan.visible_to(actor).select_related("team", "cluster")


def find(actor: Actor, plan_id: int) -> Plan:
    return one(visible_to(actor), pk=plan_id)


def find_to_edit(actor: Actor, plan_id: int, *, locks: bool = False) -> Plan:
    """A lock lasts until the transaction ends."""
    rows = Plan.visible_to(actor).select_for_update() if locks else visible_to(actor)
    plan = one(rows, pk=plan_id)
    actor.require(Role.EDITOR, plan.team_id)
    return plan


def settings_of(plan: Plan) -> PlanSettings:
    return msgspec.convert(plan.settings, PlanSettings)


def items_of(plan: Plan) -> list[Item]:
    return [Item(each.profile_id, each.count, each.shift_minutes) for each in plan.items.all()]


@transaction.atomic
def create(actor: Actor, fields: PlanFields) -> Plan:
    plan = Plan(team=team_to_write(actor, fields.team))
    if fields.name is UNSET:
        raise InvalidInput("name", "This field is required.", "required")
    return _save(actor, plan, fields)


@transaction.atomic
def update(actor: Actor, plan_id: int, fields: PlanFields) -> Plan:
    plan = find_to_edit(actor, plan_id, locks=True)
    if fields.revision not in (None, plan.revision):
        raise conflict("revision", "Someone has changed the plan since you opened it.")
    if fields.team not in (None, plan.team.name):
        raise InvalidInput("team", "A plan stays in its team.")
    return _save(actor, plan, fields)


@transaction.atomic
def delete(actor: Actor, plan_id: int) -> None:
    plan = find_to_edit(actor, plan_id, locks=True)
    record(actor, plan.team_id, "plan.delete", plan)
    plan.delete()


def _save(actor: Actor, plan: Plan, fields: PlanFields) -> Plan:
    stated = merge_patch(plan.settings, fields.settings)
    if fields.target is not UNSET:
        target = fields.target or PlanTarget()
        plan.cluster = (
            snapshots.cluster_named(actor, target.cluster, "target.cluster")
            if target.cluster
            else None
        )
        stated |= {
            "namespace": target.namespace,
            "quota": {k: str(n) for k, n in target.quota.items()},
        }
    settings = convert(stated, PlanSettings, "settings")
    _check(settings)
    action = "plan.update" if plan.pk else "plan.create"
    plan.name = plan.name if fields.name is UNSET else fields.name.strip()
    plan.settings = msgspec.to_builtins(settings)
    plan.revision, plan.updated_at = plan.revision + 1, timezone.now()
    plan.save()
    if fields.items is not UNSET:
        _replace_items(plan, fields.items)
    record(actor, plan.team_id, action, plan)
    return plan


def _check(settings: PlanSettings) -> None:
    zone_named(settings.time_zone)
    typed_quota(settings)
    for node in settings.nodes:
        typed_shape(node)


def _replace_items(plan: Plan, items: list[Item]) -> None:
    wanted = [each.profile for each in items]
    if len(set(wanted)) < len(wanted):
        raise InvalidInput("items", "A profile is listed twice; give it a count.")
    if missing := set(wanted) - set(
        plan.team.profiles.filter(pk__in=wanted).values_list("pk", flat=True)
    ):
        raise InvalidInput("items", f"The plan's team has no profile {min(missing)}.")
    plan.items.all().delete()
    PlanItem.objects.bulk_create(
        PlanItem(
            plan=plan, profile_id=each.profile, count=each.count, shift_minutes=each.shift_minutes
        )
        for each in items
    )


def planned_jobs(plan: Plan) -> list[PlannedJob]:
    """A duration that was typed in wins over that of the profile's runs."""
    return [
        PlannedJob(
            profile=item.profile_id,
            key=item.profile.key,
            job=item.profile.head.job,
            count=item.count,
            schedule=item.profile.schedule or None,
            time_zone=item.profile.time_zone or None,
            duration_minutes=item.profile.duration_minutes or item.profile.run_minutes,
            is_duration_observed=bool(
                item.profile.run_minutes and not item.profile.duration_minutes
            ),
            shift_minutes=item.shift_minutes,
        )
        for item in plan.items.select_related("profile__newest")
    ]


def result_of(plan: Plan, jobs: list[PlannedJob] | None = None) -> PlanResult:
    target = snapshots.target_for_team(plan.team_id, plan.cluster) if plan.cluster else None
    jobs = planned_jobs(plan) if jobs is None else jobs
    return evaluate(jobs, settings_of(plan), target, timezone.now())
