"""One profile: its settings, revisions and runs."""

from django.http import HttpRequest, QueryDict
from msgspec.structs import astuple

from frontend.charts.trend import trend_charts
from frontend.forms.jobs import ProfileForm
from frontend.routes import Context, Done, action, shows
from frontend.views.common import choices, page_of
from sizing.base.values import Value
from sizing.formats.masking import masked_text
from sizing.models import Actor, Profile, Role
from sizing.services.discovery import sightings
from sizing.services.profiles import profile_store
from sizing.services.profiles.comparing import Difference, between_revisions
from sizing.services.profiles.fields import ProfileFields
from sizing.services.profiles.saving import origin_of
from sizing.services.runs import run_store

_REVISIONS_A_PAGE = 20


class Compared(Value):
    revision: int | None = None
    against: int | None = None


@shows("jobs/<int:id>/", "job", "jobs/details.html")
def details(request: HttpRequest, actor: Actor, id: int, query: Compared) -> Context:
    profile = profile_store.find(actor, id)
    shown = profile_store.revision_of(profile, query.revision)
    earlier = profile.revisions.filter(number=query.against or shown.number - 1).first()
    run_page = page_of(request, profile.runs.all(), key="runs")
    figures = [run_store.figures_of(run) for run in run_page]
    in_cluster = sightings.in_cluster(profile)
    return {
        "profile": profile,
        "origin": origin_of(profile),
        "in_cluster": in_cluster,
        "drift": in_cluster and [Difference(*astuple(each)) for each in in_cluster.drift],
        "delete_question": _delete_question(profile),
        "may_edit": actor.has(Role.EDITOR, profile.team_id),
        "page": page_of(request, profile.revisions.defer("job_json"), _REVISIONS_A_PAGE),
        "shown": shown,
        "earlier": earlier,
        "differences": between_revisions(earlier, shown) if earlier else [],
        "source": masked_text(shown.source) if shown.source else None,
        "run_page": run_page,
        "runs": figures,
        "trend": trend_charts(figures[::-1]),
    } | choices(actor)


def _delete_question(profile: Profile) -> str:
    plans = ", ".join(profile_store.plans_of(profile))
    loss = plans and f" These plans count on it, and would then be judged without it: {plans}."
    return f"Delete {profile.key} with all its revisions and runs?{loss}"


@action("jobs/<int:id>/update/", "job-update")
def update(actor: Actor, post: QueryDict, id: int) -> Done:
    fields = ProfileForm(post).read(ProfileFields)
    profile_store.update(actor, id, fields)
    return Done("job", "Saved.", id=id)


@action("jobs/<int:id>/restore/<int:number>/", "job-restore")
def restore(actor: Actor, id: int, number: int) -> Done:
    profile, caveat = profile_store.restore(actor, id, number)
    message = f"Revision {number} is back, as revision {profile.revision}. {caveat}"
    return Done("job", message.strip(), id=id)


@action("jobs/<int:id>/delete/", "job-delete")
def delete(actor: Actor, id: int) -> Done:
    plans = profile_store.delete(actor, id)
    lost = f" It has left these plans: {', '.join(plans)}." if plans else ""
    return Done("jobs", f"The profile is deleted.{lost}")


@action("jobs/<int:id>/runs/<int:run>/delete/", "run-delete")
def delete_run(actor: Actor, id: int, run: int) -> Done:
    run_store.delete(actor, id, run)
    return Done("job", "The run is forgotten.", id=id)
