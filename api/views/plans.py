"""Plans, their evaluations and their downloads."""

from datetime import datetime

from django.http import HttpResponse

from api.http import Listing
from api.representations import view_of
from api.schema import operation
from sizing.base.values import Value
from sizing.models import Actor, Plan
from sizing.planning.outcome import PlanResult
from sizing.planning.settings import PlanSettings
from sizing.services.plans import plan_results, plan_store
from sizing.services.plans.plan_results import QuotaChoice
from sizing.services.plans.plan_store import Item, PlanFields, PlanTarget
from sparkgauge.web import downloads


class PlanView(Value):
    """`result` is null in a list."""

    id: int
    name: str
    team: str
    revision: int
    items: list[Item]
    target: PlanTarget
    settings: PlanSettings
    is_demo: bool
    updated_at: datetime
    result: PlanResult | None


def _view(plan: Plan, *, with_result: bool = True) -> PlanView:
    settings = plan_store.settings_of(plan)
    cluster = plan.cluster.name if plan.cluster else None
    return view_of(
        PlanView,
        plan,
        team=plan.team.name,
        items=plan_store.items_of(plan),
        target=PlanTarget(cluster, settings.namespace, {**settings.quota}, settings.queue),
        settings=settings,
        result=plan_results.result_of(plan) if with_result else None,
    )


@operation("GET", "plans/")
def plans_list(actor: Actor) -> Listing[PlanView]:
    """The plans, without their results."""
    rows = plan_store.visible_to(actor).prefetch_related(plan_store.items_with_schedules())
    return Listing(rows, lambda plan: _view(plan, with_result=False))


@operation("POST", "plans/", 201)
def plans_create(actor: Actor, body: PlanFields) -> PlanView:
    """Plan some profiles against a namespace, or against a quota typed in."""
    return _view(plan_store.create(actor, body))


@operation("GET", "plans/<int:id>/")
def plans_get(actor: Actor, id: int) -> PlanView:
    """A plan with its demand, verdict, week, cost and ranked node types."""
    return _view(plan_store.find(actor, id))


@operation("PATCH", "plans/<int:id>/", as_shown=PlanView)
def plans_patch(actor: Actor, id: int, body: PlanFields) -> PlanView:
    """Change a plan. To stagger it, send its items with the shifts that its result suggests."""
    return _view(plan_store.update(actor, id, body))


@operation("PUT", "plans/<int:id>/", as_shown=PlanView)
def plans_put(actor: Actor, id: int, body: PlanFields) -> PlanView:
    """As PATCH. A plan may be sent back as it came."""
    return _view(plan_store.update(actor, id, body))


@operation("DELETE", "plans/<int:id>/")
def plans_delete(actor: Actor, id: int) -> None:
    """Delete a plan. Its profiles stay."""
    plan_store.delete(actor, id)


@operation("GET", "plans/<int:id>/quota/")
def plans_quota(actor: Actor, choice: QuotaChoice, id: int) -> HttpResponse:
    """A ResourceQuota, or the queue's limits, for the plan's peak with its headroom."""
    text, name = plan_results.quota_file(plan_store.find(actor, id), choice)
    return downloads.download(text, name, "application/yaml")
