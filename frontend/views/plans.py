from typing import Annotated, Any

import msgspec
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe
from msgspec import Meta
from msgspec.structs import replace

from frontend.charts.over_time import day_window, demand_charts, track
from frontend.views.common import back, choices, done, fields_as, posted, prices_in
from sizing.core.values import InvalidInput, Value
from sizing.models import Actor, Plan, Role, Team
from sizing.planning.outcome import Overflow, PlanResult
from sizing.planning.schedules import DAY_MINUTES, DAY_NAMES
from sizing.planning.settings import MAX_ITEMS, PlanSettings, TypedNode
from sizing.services import catalogue, downloads, plans, profiles
from sizing.services.access import actor_of, team_to_write
from sizing.services.catalogue import Selection
from sizing.services.plans import Item, PlanFields
from sizing.services.queries import query_as

_QUOTA_FIELDS = ("requests.cpu", "requests.memory", "pods")


class Zoom(Value, frozen=True):
    row: Annotated[int, Meta(ge=0)] = 0
    day: Annotated[int, Meta(ge=0, le=6)] | None = None


@require_safe
def listing(request: HttpRequest) -> HttpResponse:
    actor, selection = actor_of(request), query_as(request.GET, Selection)
    rows = plans.visible_to(actor).annotate(jobs=Count("items")).order_by("name", "id")
    context = {
        "page": Paginator(rows, 50).get_page(request.GET.get("page")),
        "selection": selection,
        "chosen": catalogue.select(actor, selection).count() if "selected" in request.GET else None,
    }
    return render(request, "plans/list.html", context | choices(actor))


def _matching(actor: Actor, team: Team, selection: Selection) -> list[int]:
    ids = list(
        catalogue.select(actor, selection)
        .filter(team=team)
        .values_list("pk", flat=True)[: MAX_ITEMS + 1]
    )
    if len(ids) > MAX_ITEMS:
        raise InvalidInput("q", f"More than {MAX_ITEMS} jobs match, and a plan holds no more.")
    return ids


def _target(request: HttpRequest, quota: dict[str, str]) -> dict[str, Any]:
    typed = {key: text for key, text in (quota | posted(request, *_QUOTA_FIELDS)).items() if text}
    return {
        "cluster": request.POST.get("target") or None,
        "namespace": request.POST.get("target_namespace", "").strip() or None,
        "quota": typed,
    }


@require_POST
def create(request: HttpRequest) -> HttpResponse:
    actor, selection = actor_of(request), query_as(request.POST, Selection)
    team = team_to_write(actor, selection.team)
    items = [{"profile": each} for each in _matching(actor, team, selection)]
    stated = posted(request, "name") | {
        "team": team.name,
        "items": items,
        "target": _target(request, {}),
    }
    return done(request, "plan", id=plans.create(actor, fields_as(stated, PlanFields)).pk)


@require_safe
def details(request: HttpRequest, id: int) -> HttpResponse:
    actor, zoom = actor_of(request), query_as(request.GET, Zoom)
    plan = plans.find(actor, id)
    jobs, settings = plans.planned_jobs(plan), plans.settings_of(plan)
    result = plans.result_of(plan, jobs)
    context = {
        "plan": plan,
        "settings": settings,
        "result": result,
        "may_edit": actor.has(Role.EDITOR, plan.team_id),
        "rows": list(zip(jobs, result.items, strict=True)),
        "typed": {key.rpartition(".")[2]: settings.quota.get(key, "") for key in _QUOTA_FIELDS},
        "overflows": _by_time_of_day(result.overflows),
        "other_overflows": len(result.overflow_spans) - len(result.overflows),
        "has_several_quotas": len({each.quota for each in result.demand}) > 1,
        "node": next((each for each in result.nodes if each.name == settings.node_type), None),
        "typed_nodes": [each.name for each in settings.nodes],
    }
    return render(request, "plans/details.html", context | _timeline(result, zoom) | choices(actor))


def _timeline(result: PlanResult, zoom: Zoom) -> dict[str, Any]:
    if not result.demand:
        return {}
    row = min(zoom.row, len(result.demand) - 1)
    demand = result.demand[row]
    day = demand.peak_minute // DAY_MINUTES if zoom.day is None else zoom.day
    window = day_window(day)
    week_chart, day_chart = demand_charts(demand, result.overflow_spans, day)
    return {
        "row": row,
        "demand": demand,
        "day": day,
        "day_names": DAY_NAMES,
        "week_chart": week_chart,
        "day_chart": day_chart,
        "day_steps": [step for step in demand.steps if window.start <= step[0] < window.end][:200],
        "tracks": [(each, path) for each in result.items if (path := track(each.spans, day))],
    }


def _by_time_of_day(overflows: list[Overflow]) -> list[list[Overflow]]:
    """A nightly overflow is one row, not seven."""
    groups: dict[object, list[Overflow]] = {}
    for each in overflows:
        same = (
            each.start_minute % DAY_MINUTES,
            each.end_minute - each.start_minute,
            each.peak,
            *each.jobs,
        )
        groups.setdefault(same, []).append(each)
    return list(groups.values())


@require_safe
def quota(request: HttpRequest, id: int) -> HttpResponse:
    text = plans.result_of(plans.find(actor_of(request), id)).quota
    return downloads.download(text, "quota.yaml", "application/yaml")


def _save(
    request: HttpRequest, plan: Plan, stated: dict[str, Any], message: str = ""
) -> HttpResponse:
    fields = fields_as(msgspec.to_builtins(stated) | posted(request, "revision"), PlanFields)
    plans.update(actor_of(request), plan.pk, fields)
    return done(request, back(request, f"/plans/{plan.pk}/"), message)


@require_POST
def update(request: HttpRequest, id: int) -> HttpResponse:
    plan = plans.find_to_edit(actor_of(request), id)
    stated = posted(request, "headroom_percent", "time_zone") | {
        "at_maximum": "at_maximum" in request.POST
    }
    settings = fields_as(
        {name: value for name, value in stated.items() if value is not None}
        | {"prices": prices_in(request)},
        PlanSettings,
    )
    patch = {
        name: getattr(settings, name)
        for name in ("headroom_percent", "time_zone", "at_maximum", "prices")
    }
    target = _target(request, plans.settings_of(plan).quota)
    return _save(
        request, plan, posted(request, "name") | {"settings": patch, "target": target}, "Saved."
    )


@require_POST
@transaction.atomic
def update_items(request: HttpRequest, id: int) -> HttpResponse:
    """A count of 0 takes a job out. A schedule or duration is saved to the job's own profile."""
    actor = actor_of(request)
    plan, items = plans.find_to_edit(actor, id), []
    for row in plan.items.select_related("profile"):
        profile, form = row.profile, request.POST
        typed = {
            name: form.get(f"{name}.{profile.pk}", "").strip()
            for name in ("count", "shift_minutes", "schedule", "duration_minutes")
        }
        try:
            timing = fields_as(
                {name: typed[name] or None for name in ("schedule", "duration_minutes")},
                profiles.ProfileFields,
            )
            if (timing.schedule or "", timing.duration_minutes) != (
                profile.schedule,
                profile.duration_minutes,
            ) and f"count.{profile.pk}" in form:
                profiles.update(actor, profile.pk, timing)
            if typed["count"] != "0":
                items.append(
                    fields_as(
                        {
                            "profile": profile.pk,
                            "count": typed["count"] or 1,
                            "shift_minutes": typed["shift_minutes"] or 0,
                        },
                        Item,
                    )
                )
        except InvalidInput as error:
            raise InvalidInput(
                f"{error.field}.{profile.pk}", f"{profile.key}: {error.message}"
            ) from None
    return _save(request, plan, {"items": items}, "Saved.")


@require_POST
def add_items(request: HttpRequest, id: int) -> HttpResponse:
    actor = actor_of(request)
    plan = plans.find_to_edit(actor, id)
    items = {each.profile: each for each in plans.items_of(plan)}
    added = [
        each
        for each in _matching(actor, plan.team, query_as(request.POST, Selection))
        if each not in items
    ]
    if not added:
        raise InvalidInput("q", "No other job of this team matches.")
    return _save(
        request, plan, {"items": [*items.values(), *map(Item, added)]}, f"Added {len(added)}."
    )


@require_POST
def stagger(request: HttpRequest, id: int) -> HttpResponse:
    plan = plans.find_to_edit(actor_of(request), id)
    suggested = plans.result_of(plan).stagger
    shifts = {each.profile: each.shift_minutes for each in suggested.shifts} if suggested else {}
    items = [
        replace(each, shift_minutes=shifts.get(each.profile, each.shift_minutes))
        for each in plans.items_of(plan)
    ]
    return _save(
        request,
        plan,
        {"items": items},
        "Staggered in this plan. The jobs' own schedules are unchanged.",
    )


@require_POST
def update_nodes(request: HttpRequest, id: int) -> HttpResponse:
    plan, form = plans.find_to_edit(actor_of(request), id), request.POST
    if "pick" in form:
        return _save(request, plan, {"settings": {"node_type": form["pick"] or None}})
    gone = form.get("remove") or form.get("name")
    nodes = [each for each in plans.settings_of(plan).nodes if each.name != gone]
    if "remove" not in form:
        stated = posted(request, "name", "cpu", "memory", "gpus", "price_hour")
        nodes.append(fields_as({name: text for name, text in stated.items() if text}, TypedNode))
    return _save(request, plan, {"settings": {"nodes": nodes}})


@require_POST
def delete(request: HttpRequest, id: int) -> HttpResponse:
    plans.delete(actor_of(request), id)
    return done(request, "plans", "The plan is deleted.")
