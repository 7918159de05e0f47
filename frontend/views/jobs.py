"""The list of profiles, and what can be done to a selection from it."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from frontend.charts.bars import bars_of
from frontend.forms.jobs import AimForm
from frontend.forms.team import TeamChoiceForm
from frontend.views.common import back, choices, done, page_of
from sizing.base.values import InvalidInput
from sizing.core.job import ROLES
from sizing.core.kube.quantity import MEMORY, MIB
from sizing.formats.exporting import FORMATS, SOURCE
from sizing.models import Profile
from sizing.services import demo
from sizing.services.profiles import catalogue, exports, profile_store
from sizing.services.profiles.catalogue import Selection
from sizing.services.profiles.comparing import between_revisions
from sizing.services.profiles.list_columns import Judge
from sparkgauge.web import downloads
from sparkgauge.web.queries import query_as
from sparkgauge.web.requester import actor_of

# By the field of a Selection, the values that its filter offers, with their labels.
_FILTERS = {
    "verdict": {"not-fitting": "Does not fit", "fits": "Fits", "unknown": "Unknown"},
    "findings": {"error": "Errors", "warning": "Warnings or errors", "none": "None"},
    "drift": {"true": "Drifted", "false": "None"},
}


@require_safe
def listing(request: HttpRequest) -> HttpResponse:
    actor, selection = actor_of(request), query_as(request.GET, Selection)
    page = page_of(request, catalogue.select(actor, selection))
    rows = list(page)
    context = {
        "page": page,
        "rows": rows,
        "selection": selection,
        "filters": [(name, each, getattr(selection, name)) for name, each in _FILTERS.items()],
        "has_any": bool(rows) or Profile.visible_to(actor).exists(),
        "has_runs": Profile.visible_to(actor).filter(reserved_gib_hours__isnull=False).exists(),
        "is_waiting": any(row.judged_at is None for row in rows),
        "has_demo": demo.is_present(actor),
        "formats": FORMATS,
    }
    return render(request, "jobs/list.html", context | choices(actor))


@require_safe
def spreadsheet(request: HttpRequest) -> HttpResponse:
    rows = catalogue.select(actor_of(request), query_as(request.GET, Selection))
    return downloads.download(catalogue.as_csv(rows), "jobs.csv", "text/csv")


@require_safe
def archive(request: HttpRequest) -> HttpResponse:
    actor = actor_of(request)
    rows = catalogue.select(actor, query_as(request.GET, Selection))
    name = request.GET.get("format", SOURCE)
    packed = exports.as_archive(actor, rows, name if name in FORMATS else SOURCE)
    return downloads.download(packed, "jobs.zip", "application/zip")


@require_POST
def set_cluster(request: HttpRequest) -> HttpResponse:
    actor, cluster = actor_of(request), AimForm(request.POST).checked()["aim"]
    selection = query_as(request.POST, Selection)
    if not selection.id and "all" not in request.POST:
        raise InvalidInput(None, "Tick the jobs whose cluster is to be set.", "required")
    count = catalogue.set_cluster(actor, catalogue.select(actor, selection), cluster)
    return done(
        request, back(request, "jobs"), f"{count:,} now judged against {cluster or 'no cluster'}."
    )


@require_safe
def compare(request: HttpRequest) -> HttpResponse:
    ids = query_as(request.GET, Selection).id
    if len(ids) != 2:
        raise InvalidInput(None, "Tick exactly two jobs to compare.")
    pair = [profile_store.find(actor_of(request), each) for each in ids]
    results = [Judge().result(each) for each in pair]
    sizes = [(role, getattr(result, role)) for result in results for role in ROLES]
    widest_mib = max((size.pod.requests[MEMORY] // MIB for _, size in sizes if size), default=0)
    sides = [
        {
            "profile": profile,
            "result": result,
            "roles": [
                (role, f"{role}{number}", size, bars_of(role, size, None, {}, widest_mib))
                for role in ROLES[::-1]
                if (size := getattr(result, role))
            ],
        }
        for number, (profile, result) in enumerate(zip(pair, results, strict=True), 1)
    ]
    differences = between_revisions(pair[0].head, pair[1].head)
    return render(
        request, "jobs/compare.html", {"sides": sides, "pair": pair, "differences": differences}
    )


@require_POST
def add_demo(request: HttpRequest) -> HttpResponse:
    demo.add(actor_of(request), TeamChoiceForm(request.POST).chosen())
    return done(request, "savings")


@require_POST
def remove_demo(request: HttpRequest) -> HttpResponse:
    demo.remove(actor_of(request))
    return done(request, "jobs", "The demo data is gone.")
