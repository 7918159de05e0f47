"""One profile: its settings, revisions and runs."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from frontend.views.common import choices, done, fields_as, posted, words
from sizing.core.values import Value
from sizing.eventlog import usage
from sizing.formats.masking import masked_text
from sizing.models import Role
from sizing.services import profiles, runs
from sizing.services.access import actor_of, one
from sizing.services.comparing import differences_between
from sizing.services.queries import query_as


class Compared(Value, frozen=True):
    revision: int | None = None
    against: int | None = None


@require_safe
def details(request: HttpRequest, id: int) -> HttpResponse:
    actor, query = actor_of(request), query_as(request.GET, Compared)
    profile = profiles.find(actor, id)
    shown = one(profile.revisions.all(), number=query.revision or profile.revision)
    earlier = profile.revisions.filter(number=query.against or shown.number - 1).first()
    summaries = [(run, runs.summary_of(run)) for run in profile.runs.all()[: runs.RECENT_RUNS]]
    context = {
        "profile": profile,
        "may_edit": actor.has(Role.EDITOR, profile.team_id),
        "page": Paginator(profile.revisions.defer("job_json"), 20).get_page(
            request.GET.get("page")
        ),
        "shown": shown,
        "earlier": earlier,
        "differences": differences_between(earlier.job, shown.job) if earlier else [],
        "source": masked_text(shown.source) if shown.source else None,
        "runs": [
            (
                run,
                each,
                usage.peaks_mib([each]),
                usage.reserved_gib_hours(each),
                usage.unused_gib_hours(each),
            )
            for run, each in summaries
        ],
    }
    return render(request, "jobs/details.html", context | choices(actor))


@require_POST
def update(request: HttpRequest, id: int) -> HttpResponse:
    stated = posted(
        request, "key", "cluster", "schedule", "time_zone", "duration_minutes", "revision"
    )
    fields = fields_as(stated | {"tags": words(request.POST.get("tags"))}, profiles.ProfileFields)
    profiles.update(actor_of(request), id, fields)
    return done(request, "job", "Saved.", id=id)


@require_POST
def restore(request: HttpRequest, id: int, number: int) -> HttpResponse:
    profile = profiles.restore(actor_of(request), id, number)
    return done(
        request, "job", f"Revision {number} is back, as revision {profile.revision}.", id=id
    )


@require_POST
def delete(request: HttpRequest, id: int) -> HttpResponse:
    profiles.delete(actor_of(request), id)
    return done(request, "jobs", "The profile is deleted.")


@require_POST
def delete_run(request: HttpRequest, id: int, run: int) -> HttpResponse:
    runs.delete(actor_of(request), id, run)
    return done(request, "job", "The run is forgotten.", id=id)
