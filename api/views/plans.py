"""Plans, their evaluations and their downloads."""

from datetime import datetime

from django.http import HttpResponse
from rest_framework.views import APIView

from api.http import Listing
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
    return PlanView(
        id=plan.pk,
        name=plan.name,
        team=plan.team.name,
        revision=plan.revision,
        items=plan_store.items_of(plan),
        target=PlanTarget(cluster, settings.namespace, {**settings.quota}, settings.queue),
        settings=settings,
        is_demo=plan.is_demo,
        updated_at=plan.updated_at,
        result=plan_results.result_of(plan) if with_result else None,
    )


class Plans(APIView):
    @operation("plans_list")
    def get(self, actor: Actor) -> Listing[PlanView]:
        """The plans, without their results."""
        rows = plan_store.visible_to(actor).prefetch_related(plan_store.items_with_schedules())
        return Listing(rows, lambda plan: _view(plan, with_result=False))

    @operation("plans_create", 201)
    def post(self, actor: Actor, body: PlanFields) -> PlanView:
        """Plan some profiles against a namespace, or against a quota typed in."""
        return _view(plan_store.create(actor, body))


class OnePlan(APIView):
    @operation("plans_get")
    def get(self, actor: Actor, id: int) -> PlanView:
        """A plan with its demand, verdict, week, cost and ranked node types."""
        return _view(plan_store.find(actor, id))

    @operation("plans_patch", as_shown=PlanView)
    def patch(self, actor: Actor, id: int, body: PlanFields) -> PlanView:
        """Change a plan. To stagger it, send its items with the shifts that its result suggests."""
        return _view(plan_store.update(actor, id, body))

    @operation("plans_put", as_shown=PlanView)
    def put(self, actor: Actor, id: int, body: PlanFields) -> PlanView:
        """As PATCH. A plan may be sent back as it came."""
        return _view(plan_store.update(actor, id, body))

    @operation("plans_delete")
    def delete(self, actor: Actor, id: int) -> None:
        """Delete a plan. Its profiles stay."""
        plan_store.delete(actor, id)


class PlanQuota(APIView):
    @operation("plans_quota")
    def get(self, actor: Actor, choice: QuotaChoice, id: int) -> HttpResponse:
        """A ResourceQuota, or the queue's limits, for the plan's peak with its headroom."""
        text, name = plan_results.quota_file(plan_store.find(actor, id), choice)
        return downloads.download(text, name, "application/yaml")
