from typing import Any

import msgspec
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from frontend.charts.over_time import run_charts
from frontend.views.common import choices, done, fields_as
from frontend.workbench import controls, examples, links
from frontend.workbench.bench import Bench
from frontend.workbench.regions import view_of, view_of_unreadable
from frontend.workbench.state import State, Step
from sizing.core.findings import Refusal
from sizing.core.fit.target import Basis
from sizing.core.redaction import masked_job
from sizing.core.spark.versions import RELEASES
from sizing.core.values import InvalidInput, Value, invalid_input
from sizing.eventlog.advice import advise
from sizing.formats.exporting import FORMATS
from sizing.formats.source import Unreadable
from sizing.models import Profile
from sizing.services import downloads, profiles, runs
from sizing.services.access import actor_of
from sizing.services.errors import Fault, not_found
from sizing.services.queries import query_as


class Link(Value, frozen=True):
    example: str | None = None
    profile: int | None = None
    revision: int | None = None
    job: str = ""
    changes: str | None = None
    cluster: str = ""
    basis: Basis = "now"


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    actor, link = actor_of(request), query_as(request.GET, Link)
    example = link.example or (None if link.profile or link.job else next(iter(examples.TITLES)))
    if example and example not in examples.TITLES:
        raise not_found("example")
    profile = profiles.find(actor, link.profile) if link.profile else None
    selects: dict[str, Any] = choices(actor)
    own_cluster = (
        profile.cluster.name
        if profile and profile.cluster in selects["clusters"] and profile.cluster
        else ""
    )
    state = State(
        source=examples.text_of(example) if example else "",
        profile=link.profile,
        revision=link.revision or (profile.revision if profile else None),
        packed=link.job,
        steps=[Step(changes=links.changes_in(link.changes))] if link.changes else [],
        cluster=link.cluster if "cluster" in request.GET else own_cluster,
        basis=link.basis,
    )
    bench = Bench(actor, state)
    view = view_of(bench)
    context = {
        "bench": bench,
        "profile": profile,
        "regions": view.pop("regions"),
        "start": msgspec.to_builtins({"state": state, "view": view}),
        "sliders": controls.SLIDERS,
        "examples": examples.TITLES,
        "formats": FORMATS,
        "releases": RELEASES[::-1],
        "is_empty": not Profile.visible_to(actor).exists() and not selects["clusters"],
    }
    return render(request, "workbench/page.html", context | selects | _past_runs(bench))


def _past_runs(bench: Bench) -> dict[str, Any]:
    if not bench.profile or not (recent := runs.recent(bench.profile)):
        return {}
    advised = advise(recent, masked_job(bench.base), bench.target)
    return {
        "runs": recent,
        "newest_run": recent[-1],
        "run_charts": run_charts(recent[-1]),
        "advised": advised,
    }


def _state(request: HttpRequest) -> State:
    try:
        return msgspec.json.decode(request.body, type=State)
    except msgspec.ValidationError as error:
        raise invalid_input(error) from None
    except (ValueError, RecursionError):
        raise InvalidInput(None, "The body is not JSON.") from None


def _readable_bench(request: HttpRequest) -> Bench:
    try:
        return Bench(actor_of(request), _state(request))
    except Unreadable as error:
        raise InvalidInput("source", f"{error} {error.fix}") from None


@require_POST
def view(request: HttpRequest) -> HttpResponse:
    try:
        answer = view_of(Bench(actor_of(request), _state(request)))
    except Unreadable as error:
        answer = view_of_unreadable(error)
    return JsonResponse(answer)


@require_POST
def download(request: HttpRequest) -> HttpResponse:
    try:
        return downloads.exported(_readable_bench(request).export())
    except Refusal as refusal:
        found = refusal.findings[0]
        raise Fault(422, found.code, f"{found.message} {found.fix}") from None


@require_POST
def save(request: HttpRequest) -> HttpResponse:
    """With a key of its own, a profile's what-if is saved as another profile."""
    bench = _readable_bench(request)
    state, profile, content = bench.state, bench.profile, profiles.Content(bench.job, bench.source)
    stated = {
        "key": state.key.strip() or None,
        "cluster": state.cluster or None,
        "note": state.note,
    }
    if profile and stated["key"] in (None, profile.key):
        fields = fields_as({**stated, "revision": state.revision}, profiles.ProfileFields)
        profile = profiles.update(bench.actor, profile.pk, fields, content)
    else:
        fields = fields_as({**stated, "team": state.team or None}, profiles.ProfileFields)
        profile = profiles.create(bench.actor, fields, content)
    address = f"{reverse('workbench')}?profile={profile.pk}"
    return done(request, address, f"Saved {profile.key} as revision {profile.revision}.")
