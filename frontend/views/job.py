"""One profile: its settings, revisions and runs."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe
from msgspec.structs import astuple

from frontend.charts.trend import trend_charts
from frontend.forms.jobs import ProfileForm
from frontend.views.common import choices, done, page_of
from sizing.base.values import Value
from sizing.formats.masking import masked_text
from sizing.models import Profile, Role
from sizing.services.discovery import sightings
from sizing.services.profiles import profile_store
from sizing.services.profiles.comparing import Difference, between_revisions
from sizing.services.profiles.fields import ProfileFields
from sizing.services.profiles.saving import origin_of
from sizing.services.runs import run_store
from sparkgauge.web.queries import query_as
from sparkgauge.web.requester import actor_of

_REVISIONS_A_PAGE = 20


class Compared(Value):
    revision: int | None = None
    against: int | None = None


@require_safe
def details(request: HttpRequest, id: int) -> HttpResponse:
    actor, query = actor_of(request), query_as(request.GET, Compared)
    profile = profile_store.find(actor, id)
    shown = profile_store.revision_of(profile, query.revision)
    earlier = profile.revisions.filter(number=query.against or shown.number - 1).first()
    run_page = page_of(request, profile.runs.all(), key="runs")
    figures = [run_store.figures_of(run) for run in run_page]
    in_cluster = sightings.in_cluster(profile)
    context = {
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
    }
    return render(request, "jobs/details.html", context | choices(actor))


def _delete_question(profile: Profile) -> str:
    plans = ", ".join(profile_store.plans_of(profile))
    loss = plans and f" These plans count on it, and would then be judged without it: {plans}."
    return f"Delete {profile.key} with all its revisions and runs?{loss}"


@require_POST
def update(request: HttpRequest, id: int) -> HttpResponse:
    fields = ProfileForm(request.POST).read(ProfileFields)
    profile_store.update(actor_of(request), id, fields)
    return done(request, "job", "Saved.", id=id)


@require_POST
def restore(request: HttpRequest, id: int, number: int) -> HttpResponse:
    profile, caveat = profile_store.restore(actor_of(request), id, number)
    message = f"Revision {number} is back, as revision {profile.revision}. {caveat}"
    return done(request, "job", message.strip(), id=id)


@require_POST
def delete(request: HttpRequest, id: int) -> HttpResponse:
    plans = profile_store.delete(actor_of(request), id)
    lost = f" It has left these plans: {', '.join(plans)}." if plans else ""
    return done(request, "jobs", f"The profile is deleted.{lost}")


@require_POST
def delete_run(request: HttpRequest, id: int, run: int) -> HttpResponse:
    run_store.delete(actor_of(request), id, run)
    return done(request, "job", "The run is forgotten.", id=id)
