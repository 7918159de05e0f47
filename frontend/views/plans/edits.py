"""What the forms of a plan's page do. None undoes a change made since the page was opened."""

import msgspec
from django.db import transaction
from django.http import HttpRequest, QueryDict
from msgspec.structs import replace

from frontend.forms.editing import shown_in
from frontend.forms.plan_items import StaggerForm, edits_by_profile
from frontend.forms.plan_settings import (
    NodeChoiceForm,
    NodeForm,
    RelationForm,
    RevisionForm,
    SettingsForm,
)
from frontend.routes import Done, action
from frontend.views.common import back
from sizing.base.values import InvalidInput, Json, fields_as
from sizing.models import Actor, Plan
from sizing.planning.settings import PlannedJob
from sizing.services.errors import Conflict
from sizing.services.plans import plan_results, plan_selection, plan_store
from sizing.services.plans.plan_store import Item, PlanFields
from sizing.services.profiles import profile_store, revisions
from sizing.services.profiles.catalogue import Selection
from sizing.services.profiles.fields import ProfileFields
from sparkgauge.web.queries import query_as
from sparkgauge.web.requester import actor_of

_KEPT_IN_THE_PROFILE = ("schedule", "duration_minutes")


def _save(request: HttpRequest, plan: Plan, stated: Json, message: str = "") -> Done:
    """A post that says what its page showed is merged; any other must be of the newest revision."""
    revision = None if "shown" in request.POST else RevisionForm(request.POST).checked()["revision"]
    stated = msgspec.to_builtins(stated) | {"revision": revision or plan.revision}
    plan_store.update(actor_of(request), plan.pk, fields_as(stated, PlanFields))
    return Done(back(request, f"/plans/{plan.pk}/"), message)


@action("plans/<int:id>/update/", "plan-update")
def update(request: HttpRequest, actor: Actor, post: QueryDict, id: int) -> Done:
    plan = plan_store.find_to_edit(actor, id)
    if "accept_deletions" in post:
        settings: Json = {"deleted_jobs": None, "deleted_cluster": None}
        return _save(request, plan, {"settings": settings}, "The plan is judged as it is now.")
    if "after" in post:
        return _save(request, plan, RelationForm(post).changes(plan), "Saved.")
    changes = SettingsForm(plan, post).changes(shown_in(post))
    return _save(request, plan, changes, "Saved.")


@action("plans/<int:id>/items/", "plan-items")
@transaction.atomic
def update_items(request: HttpRequest, actor: Actor, post: QueryDict, id: int) -> Done:
    """A count of 0 takes a job out. A schedule or duration is saved to the job's own profile."""
    plan = plan_store.find_to_edit(actor, id)
    jobs = plan_results.planned_jobs(plan)
    edits = edits_by_profile(jobs, post, shown := shown_in(post))
    if shown is None:
        _refuse_undoing(plan, jobs, edits)
    # Profiles are locked by id, and before the plan.
    for job in sorted(jobs, key=lambda each: each.profile):
        _save_timing(actor, job, edits[job.profile])
    items = [item for job in jobs if (item := _item(job, edits[job.profile]))]
    adopted = [job.key for job in jobs if _loses_shift(job, edits[job.profile])]
    shifts = f" A new schedule replaces the shift of {', '.join(adopted)}." if adopted else ""
    return _save(request, plan, {"items": items}, f"Saved.{shifts}")


def _refuse_undoing(plan: Plan, jobs: list[PlannedJob], edits: dict[int, Json]) -> None:
    """Refuse a value that a job has lost since the plan was saved, as a stale page would send it.

    The plan's revision does not move with its jobs', and this post does not say what it was shown.
    """
    for job in jobs:
        timing = {k: v for k, v in edits[job.profile].items() if k in _KEPT_IN_THE_PROFILE}
        for earlier in revisions.replaced_since(job.profile, plan.updated_at) if timing else ():
            for name in (name for name, new in timing.items() if getattr(earlier, name) == new):
                message = "That would undo a newer change. Reload the page, or edit the job itself."
                raise Conflict(f"{name}.{job.profile}", f"{job.key}: {message}")


def _save_timing(actor: Actor, job: PlannedJob, edits: Json) -> None:
    if timing := {name: new for name, new in edits.items() if name in _KEPT_IN_THE_PROFILE}:
        try:
            profile_store.update(actor, job.profile, fields_as(timing, ProfileFields))
        except InvalidInput as error:
            field = f"{error.field}.{job.profile}"
            raise InvalidInput(field, f"{job.key}: {error.message}") from None


def _loses_shift(job: PlannedJob, edits: Json) -> bool:
    return bool(job.shift_minutes) and "schedule" in edits and "shift_minutes" not in edits


def _item(job: PlannedJob, edits: Json) -> Item | None:
    count = edits.get("count", job.count)
    shift = 0 if _loses_shift(job, edits) else edits.get("shift_minutes", job.shift_minutes)
    return None if count == 0 else Item(job.profile, count or job.count, shift or 0)


@action("plans/<int:id>/add/", "plan-add")
def add_items(request: HttpRequest, actor: Actor, post: QueryDict, id: int) -> Done:
    plan = plan_store.find_to_edit(actor, id)
    items = plan_store.items_of(plan)
    present = {each.profile for each in items}
    matching = plan_selection.profile_ids(actor, plan.team, query_as(post, Selection))
    if not (added := [Item(each) for each in matching if each not in present]):
        raise InvalidInput("q", "No other job of this team matches.")
    plan_selection.check_room(len(items) + len(added))
    return _save(request, plan, {"items": [*items, *added]}, f"Added {len(added)}.")


@action("plans/<int:id>/stagger/", "plan-stagger")
def stagger(request: HttpRequest, actor: Actor, post: QueryDict, id: int) -> Done:
    """Take the shifts that the page offered, unless the jobs have changed and others are due."""
    plan = plan_store.find_to_edit(actor, id)
    suggested = plan_results.result_of(plan).stagger
    shifts = {each.profile: each.shift_minutes for each in suggested.shifts} if suggested else {}
    if not (shifts and StaggerForm(post).agrees_with(shifts)):
        raise Conflict("shift", "The jobs have changed since you opened the page. Reload it.")
    items = [
        replace(each, shift_minutes=shifts.get(each.profile, each.shift_minutes))
        for each in plan_store.items_of(plan)
    ]
    message = "Staggered in this plan. The jobs' own schedules are unchanged."
    return _save(request, plan, {"items": items}, message)


@action("plans/<int:id>/nodes/", "plan-nodes")
def update_nodes(request: HttpRequest, actor: Actor, post: QueryDict, id: int) -> Done:
    plan = plan_store.find_to_edit(actor, id)
    is_choice = "pick" in post or "remove" in post
    form = (NodeChoiceForm if is_choice else NodeForm)(post)
    return _save(request, plan, {"settings": form.changes(plan_store.settings_of(plan))})


@action("plans/<int:id>/delete/", "plan-delete")
def delete(actor: Actor, id: int) -> Done:
    plan_store.delete(actor, id)
    return Done("plans", "The plan is deleted.")
